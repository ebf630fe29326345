import { useQuery } from "@tanstack/react-query";
import { Plus, Search } from "lucide-react";
import { commands } from "@/bindings";
import { Button } from "@/kit/Button";
import { openDialog } from "@/kit/Dialog";
import { asShortcut } from "@/kit/Menu";
import { Card, Page } from "@/kit/Page";
import { moment, plural } from "@/lib/format";
import { barred, useSession } from "@/lib/session";
import { useShortcuts } from "@/lib/shortcuts";
import { SaveTable } from "@/screens/lists/Export";
import { useOverview } from "@/screens/overview/useOverview";
import { Palette } from "@/shell/Palette";
import { Absent, ImportBook } from "./ImportBook";
import { IssuePolicy } from "./IssuePolicy";

declare module "@/lib/route" {
  interface Screens {
    book: object;
  }
}

export function useLatestImport() {
  return useQuery({ queryKey: ["latest import"], queryFn: commands.latestImport }).data;
}

export function Book() {
  const session = useSession();
  const policies = useOverview().data?.figures.policies;
  const latest = useLatestImport();
  const issue = {
    label: "Issue a policy",
    keys: ["n"],
    whyNot: barred(session, "changePolicies"),
    run: () => openDialog(<IssuePolicy />),
  };
  const save = {
    label: "Export the book",
    whyNot: barred(session, "seeReports"),
    run: () =>
      openDialog(
        <SaveTable
          title="Export the book"
          name="policies"
          holds="every policy with its name and whole IBAN, so keep it safe"
          save={commands.exportPolicies}
        />,
      ),
  };
  useShortcuts("The book", [asShortcut(issue), asShortcut(save)]);
  const actions = (
    <>
      <Button icon={Search} shortcut="/" onPress={() => openDialog(<Palette />)}>
        Find a policy
      </Button>
      <Button onPress={save.run} whyNot={save.whyNot}>
        {save.label}
      </Button>
      <Button look="primary" icon={Plus} shortcut="n" onPress={issue.run} whyNot={issue.whyNot}>
        {issue.label}
      </Button>
    </>
  );
  return (
    <Page
      title="Policies"
      summary={policies !== undefined && `${plural(policies, "policy", "policies")} in the book`}
      actions={actions}
    >
      {latest && <Absent absent={latest.absent} from="the latest import" />}
      <Card
        title="Import the book"
        aside={latest ? `Last imported on ${moment(latest.at)} by ${latest.actor}` : "Never imported"}
      >
        <p className="text-soft">
          One policy a row, with its id, holder, premium and start date. Only what differs from the last
          import changes, so an old export never undoes a correction.
        </p>
        {barred(session, "import") ? <p>Only an admin can import.</p> : <ImportBook />}
      </Card>
    </Page>
  );
}
