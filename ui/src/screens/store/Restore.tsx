import { useState } from "react";
import { commands } from "@/bindings";
import { FormDialog } from "@/kit/Form";
import { PathField } from "@/kit/PathField";
import { Progress } from "@/kit/Progress";
import { toast } from "@/kit/Toast";
import { go } from "@/lib/route";
import { storeReplaced } from "@/lib/session";

/** It needs no open store, as a damaged one is the usual reason. */
export function Restore({ backup = "" }: { backup?: string }) {
  const [path, setPath] = useState(backup);
  const done = () => {
    toast("The backup is restored.");
    void storeReplaced();
    go({ screen: "settings", part: "store" });
  };
  return (
    <FormDialog
      title="Restore a backup"
      verb="Check the backup"
      submit={(confirmed) => commands.restore(path, confirmed)}
      done={done}
      working={<Progress label="Checking the backup…" />}
    >
      <p className="text-soft">
        The present store is kept among the backups. The restored one comes up paused and asks the rails what
        happened since. Bank payments and notices that may have left wait for your decision.
      </p>
      <PathField
        label="Backup"
        required
        hint="Owed’s own lie in “backups” in the data folder."
        wanted={{ kind: "file", extensions: ["sqlite"] }}
        value={path}
        onChange={setPath}
      />
    </FormDialog>
  );
}
