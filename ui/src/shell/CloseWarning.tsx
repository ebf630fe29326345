import { useState } from "react";
import { commands, events } from "@/bindings";
import { Button } from "@/kit/Button";
import { Dialog } from "@/kit/Dialog";
import { useHostEvent } from "@/lib/api";

/** Lies over any open dialog instead of replacing it, so that staying loses nothing that was typed. */
export function CloseWarning() {
  const [shown, setShown] = useState(false);
  useHostEvent(events.closeWouldStopWork, () => setShown(true));
  const stay = () => {
    setShown(false);
    void commands.keepOpen();
  };
  return (
    shown && (
      <Dialog title="Work will stop on this machine" onClose={stay}>
        <p>
          This desktop has no tray for Owed to go on in. While it is closed, this machine starts no run and
          sends no payment. Nothing is lost: Owed catches up when you open it again.
        </p>
        <div className="flex justify-end gap-2 pt-1">
          <Button onPress={commands.quit}>Quit and stop work</Button>
          <Button look="primary" autoFocus onPress={stay}>
            Keep open
          </Button>
        </div>
      </Dialog>
    )
  );
}
