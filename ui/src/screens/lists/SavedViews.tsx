import { Bookmark } from "lucide-react";
import { useState } from "react";
import { Button } from "@/kit/Button";
import { openDialog } from "@/kit/Dialog";
import { TextField } from "@/kit/Field";
import { FormDialog } from "@/kit/Form";
import { asShortcut, Menu } from "@/kit/Menu";
import { useShortcuts } from "@/lib/shortcuts";
import { preference } from "@/lib/store";
import type { View } from "./source";

type Saved = { screen: string; name: string; view: View };

const saved = preference<Saved[]>("views", []);

function forget(screen: string, name: string): void {
  saved.set(saved.get().filter((one) => one.screen !== screen || one.name !== name));
}

type Props = { screen: string; view: View; onChange: (view: View) => void };

/** Filters and sorts kept under a name, on this machine. */
export function SavedViews({ screen, view, onChange }: Props) {
  const own = saved.use().filter((one) => one.screen === screen);
  const shown = own.find((one) => JSON.stringify(one.view) === JSON.stringify(view));
  const actions = [
    ...own.map((one) => ({ label: `Show “${one.name}”`, run: () => onChange(one.view) })),
    shown
      ? { label: `Forget “${shown.name}”`, run: () => forget(screen, shown.name) }
      : { label: "Save this view…", run: () => openDialog(<SaveView screen={screen} view={view} />) },
  ];
  useShortcuts("Views", actions.map(asShortcut));
  return (
    <Menu actions={actions}>
      <Button look="quiet" icon={Bookmark}>
        {shown?.name ?? "Views"}
      </Button>
    </Menu>
  );
}

function SaveView({ screen, view }: Omit<Props, "onChange">) {
  const [name, setName] = useState("");
  const save = async () => {
    forget(screen, name);
    saved.set([...saved.get(), { screen, name, view }]);
  };
  return (
    <FormDialog title="Save this view" verb="Save" submit={save} done="The view is saved on this machine.">
      <TextField label="Name" required value={name} onChange={setName} />
    </FormDialog>
  );
}
