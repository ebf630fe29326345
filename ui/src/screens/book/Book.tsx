import { useQuery } from "@tanstack/react-query";
import { FileUp } from "lucide-react";
import { commands, events } from "@/bindings";
import { Actions } from "@/kit/Actions";
import { Button } from "@/kit/Button";
import { openDialog } from "@/kit/Dialog";
import { Empty } from "@/kit/Notice";
import { Card, Page } from "@/kit/Page";
import { useHostEvent } from "@/lib/api";
import { moment, plural } from "@/lib/format";
import { go, useKept } from "@/lib/route";
import { barred, useSession } from "@/lib/session";
import { SaveTable } from "@/screens/lists/Export";
import { useOverview } from "@/screens/overview/useOverview";
import { Absent, ImportBook } from "./ImportBook";
import { IssuePolicy } from "./IssuePolicy";
import { PolicyList, WHOLE_BOOK } from "./PolicyList";

export function useLatestImport() {
  return useQuery({ queryKey: ["latest import"], queryFn: commands.latestImport }).data;
}

export function Book({ importing, dropped }: { importing?: boolean; dropped?: string }) {
  return importing ? <Importing dropped={dropped} /> : <Browsing />;
}

function Browsing() {
  const session = useSession();
  const policies = useOverview().data?.figures.policies;
  const latest = useLatestImport();
  const [view, setView] = useKept("view", WHOLE_BOOK);
  const load = (dropped?: string) => go({ screen: "book", importing: true, dropped });
  useHostEvent(events.filesDropped, ([path]) => load(path));
  const exporting = (
    <SaveTable
      title="Export these policies"
      name="policies"
      holds="every policy that matches, with its name and whole IBAN, so keep it safe"
      save={(path, replace) => commands.exportPolicies(view.filter, view.order, path, replace)}
    />
  );
  const importIt = { label: "Import the book", whyNot: barred(session, "import"), run: () => load() };
  const actions = [
    importIt,
    { label: "Export", whyNot: barred(session, "seeReports"), run: () => openDialog(exporting) },
    {
      label: "Issue a policy",
      keys: ["n"],
      primary: true,
      whyNot: barred(session, "changePolicies"),
      run: () => openDialog(<IssuePolicy />),
    },
  ];
  return (
    <Page
      fills
      title="Policies"
      summary={policies !== undefined && `${plural(policies, "policy", "policies")} in the book`}
      actions={<Actions title="The book" actions={actions} />}
    >
      {latest && latest.absent.count > 0 && (
        <div className="max-h-40 shrink-0 overflow-y-auto border-b px-5 py-2">
          <Absent absent={latest.absent} from="the latest import" />
        </div>
      )}
      {policies === 0 ? (
        <Empty
          icon={FileUp}
          title="No policies yet"
          action={
            <Button whyNot={importIt.whyNot} onPress={importIt.run}>
              Choose a file
            </Button>
          }
        >
          Import the book from a CSV or xlsx file, or drop one on this window.
        </Empty>
      ) : (
        <PolicyList value={view} onChange={setView} />
      )}
    </Page>
  );
}

function Importing({ dropped }: { dropped?: string }) {
  const latest = useLatestImport();
  const show = <Button onPress={() => go({ screen: "book" })}>Show the policies</Button>;
  return (
    <Page title="Policies" actions={show}>
      <Card
        title="Import the book"
        aside={latest ? `Last imported on ${moment(latest.at)} by ${latest.actor}` : "Never imported"}
      >
        <p className="text-soft">
          One policy a row, with its id, holder, premium and start date. For known policies, the id and what
          has changed are enough. Only what differs from the last import changes, so a correction made here
          holds.
        </p>
        {barred(useSession(), "import") ? <p>Only an admin can import.</p> : <ImportBook dropped={dropped} />}
      </Card>
    </Page>
  );
}
