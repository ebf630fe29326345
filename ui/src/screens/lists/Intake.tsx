import { useState } from "react";
import { commands, type Intake, type IntakeReport } from "@/bindings";
import { Actions } from "@/kit/Actions";
import { Button } from "@/kit/Button";
import { closeDialog, Dialog, openDialog } from "@/kit/Dialog";
import { TextField } from "@/kit/Field";
import { FormDialog } from "@/kit/Form";
import { Figure } from "@/kit/Page";
import { capital, count } from "@/lib/format";
import { go } from "@/lib/route";
import { barred, useSession } from "@/lib/session";
import { FileImport } from "@/screens/book/FileImport";

/** The file import and the form that a slice declares for its list. */
export function IntakeButtons({ intake }: { intake: Intake }) {
  const session = useSession();
  const [file, form] = [() => openDialog(<Import {...intake} />), () => openDialog(<Enter {...intake} />)];
  const actions = [
    { label: "Import a file", whyNot: barred(session, "import"), run: file },
    { label: intake.form, primary: true, whyNot: barred(session, intake.operation), run: form },
  ];
  return <Actions title="Add to this list" actions={actions} />;
}

export const figures = (report: IntakeReport) => (
  <div className="grid grid-cols-5 rounded-md bg-side px-3 py-2">
    {(["new", "changed", "closed", "unchanged"] as const).map((name) => (
      <Figure key={name} label={capital(name)} value={count(report[name])} />
    ))}
    <Figure label="Refused" value={count(report.refused.count)} />
  </div>
);

function Import({ list, explains }: Intake) {
  return (
    <Dialog title="Import a file" wide>
      <p className="mb-3 text-soft">{explains}.</p>
      <FileImport
        name={list}
        layoutOf={(path, read) => commands.intakeLayout(list, path, read)}
        run={(path, options) => commands.importIntake(list, path, options)}
        figures={figures}
        afterwards={
          <Button look="primary" onPress={closeDialog}>
            Show the list
          </Button>
        }
      />
    </Dialog>
  );
}

function Enter({ list, form, fields }: Intake) {
  const [typed, setTyped] = useState(fields.map(() => ""));
  const type = (index: number) => (text: string) =>
    setTyped((old) => old.map((it, at) => (at === index ? text : it)));
  return (
    <FormDialog
      title={form}
      verb={form}
      submit={() => commands.enterRow(list, typed)}
      done={(subject) => go({ screen: "row", subject })}
    >
      {fields.map((label, index) => (
        <TextField key={label} label={label} required value={typed[index] ?? ""} onChange={type(index)} />
      ))}
    </FormDialog>
  );
}
