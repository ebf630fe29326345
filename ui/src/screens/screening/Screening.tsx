import { useState } from "react";
import { commands } from "@/bindings";
import { Actions } from "@/kit/Actions";
import { Outcome, openDialog } from "@/kit/Dialog";
import { Checkbox } from "@/kit/Field";
import { FormDialog } from "@/kit/Form";
import { Notice } from "@/kit/Notice";
import { PathField } from "@/kit/PathField";
import { go } from "@/lib/route";
import { barred, useSession } from "@/lib/session";

export function ScreeningButtons() {
  const whyNot = barred(useSession(), "import");
  const actions = [
    { label: "Show the hits", run: () => go({ screen: "list", list: "hits", filter: { lists: ["hits"] } }) },
    { label: "Load a list", primary: true, whyNot, run: () => openDialog(<Load />) },
  ];
  return <Actions title="Sanctions" actions={actions} />;
}

export function HitsButtons() {
  const actions = [{ label: "Show the lists", run: () => go({ screen: "list", list: "screening" }) }];
  return <Actions title="Sanctions" actions={actions} />;
}

function report(said: string[]) {
  openDialog(
    <Outcome title="What was loaded">
      {said.map((text) => (
        <Notice key={text}>{text}</Notice>
      ))}
    </Outcome>,
  );
}

function Load() {
  const [path, setPath] = useState("");
  const [aliases, setAliases] = useState("");
  const [isChecked, setChecked] = useState(false);
  const paths = [path, aliases].filter((it) => it.trim());
  return (
    <FormDialog
      title="Load a sanctions list"
      verb="Load"
      submit={() => commands.loadSanctionsLists(paths, isChecked)}
      done={report}
    >
      <p className="text-soft">
        The whole list of the EU, the UN or OFAC, or your own table of id, name and optionally born_on. It
        replaces the version in force, and every holder is then screened against it.
      </p>
      <PathField
        label="File"
        required
        wanted={{ kind: "file", extensions: ["xml", "csv", "xlsx"] }}
        value={path}
        onChange={setPath}
      />
      <PathField
        label="OFAC’s file of aliases"
        hint="ALT.CSV, where the file above is SDN.CSV"
        wanted={{ kind: "file", extensions: ["csv"] }}
        value={aliases}
        onChange={setAliases}
      />
      <Checkbox
        label="I have checked it: load it even if it is much smaller or older"
        value={isChecked}
        onChange={setChecked}
      />
    </FormDialog>
  );
}
