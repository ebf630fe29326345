import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { commands } from "@/bindings";
import { Actions } from "@/kit/Actions";
import { Button } from "@/kit/Button";
import { Dialog, Outcome, openDialog } from "@/kit/Dialog";
import { Select } from "@/kit/Field";
import { FormDialog } from "@/kit/Form";
import { Loaded } from "@/kit/Notice";
import { PathField } from "@/kit/PathField";
import { Progress } from "@/kit/Progress";
import { day, months, plural } from "@/lib/format";
import { barred, useDesktop, useSession } from "@/lib/session";
import { FileImport } from "@/screens/book/FileImport";
import { figures } from "@/screens/lists/Intake";

export function BordereauxButtons() {
  const session = useSession();
  const actions = [
    { label: "Show the treaties", run: showTreaties },
    { label: "Import treaties", whyNot: barred(session, "import"), run: () => openDialog(<Import />) },
    {
      label: "Save the files",
      primary: true,
      whyNot: barred(session, "seeReports"),
      run: () => openDialog(<Save />),
    },
  ];
  return <Actions title="Bordereaux" actions={actions} />;
}

function showTreaties() {
  openDialog(<Treaties />);
}

function Treaties() {
  const query = useQuery({ queryKey: ["treaties"], queryFn: commands.treaties });
  return (
    <Dialog title="Treaties" wide>
      <Loaded query={query}>
        {(treaties) => (
          <table aria-label="Treaties" className="w-full text-left [&_:is(td,th)]:px-2 [&_:is(td,th)]:py-1.5">
            <thead className="text-soft">
              <tr>
                {["Product", "Reinsurer", "Share", "Commission", "From", "Until"].map((header) => (
                  <th key={header} className="font-medium">
                    {header}
                  </th>
                ))}
              </tr>
            </thead>
            <tbody>
              {treaties.map((it) => (
                <tr key={`${it.product} ${it.reinsurer} ${it.from}`} className="border-t">
                  <td>{it.product}</td>
                  <td>{it.reinsurer}</td>
                  <td>{it.share}</td>
                  <td>{it.commission}</td>
                  <td>{day(it.from)}</td>
                  <td>{it.until && day(it.until)}</td>
                </tr>
              ))}
            </tbody>
          </table>
        )}
      </Loaded>
    </Dialog>
  );
}

function Import() {
  return (
    <Dialog title="Import treaties" wide>
      <p className="mb-3 text-soft">
        The columns are product, reinsurer (or retained), share_percent and from, and optionally until and
        commission_percent. A change to past months is corrected in the next bordereau.
      </p>
      <FileImport
        name="treaties"
        layoutOf={commands.treatiesLayout}
        run={commands.importTreaties}
        figures={figures}
        afterwards={
          <Button look="primary" onPress={showTreaties}>
            Show the treaties
          </Button>
        }
      />
    </Dialog>
  );
}

function report(paths: string[]) {
  openDialog(
    <Outcome title={`${plural(paths.length, "file")} saved`}>
      <p className="wrap-anywhere whitespace-pre-line rounded-md bg-side px-3 py-2">{paths.join("\n")}</p>
      <p className="text-soft">Send each reinsurer its files, and then mark its bordereau as sent.</p>
    </Outcome>,
  );
}

function Save() {
  const choices = months(useSession().now.slice(0, 7), 24, -1);
  const [period, setPeriod] = useState(choices.at(-1)?.[0] ?? "");
  const [typed, setTyped] = useState<string>();
  const usual = useDesktop().data?.saveFolder ?? "";
  const folder = typed ?? usual;
  return (
    <FormDialog
      title="Save a month’s bordereaux"
      verb="Save"
      submit={() => commands.saveBordereaux(period, folder)}
      done={report}
      working={<Progress label="Writing the files…" />}
    >
      <Select label="Month" options={choices} value={period} onChange={setPeriod} />
      <PathField label="Folder" required wanted={{ kind: "folder" }} value={folder} onChange={setTyped} />
    </FormDialog>
  );
}
