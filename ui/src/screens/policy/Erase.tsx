import { useQuery } from "@tanstack/react-query";
import { commands, type Erased } from "@/bindings";
import { Button } from "@/kit/Button";
import { Outcome, openDialog } from "@/kit/Dialog";
import { FormDialog } from "@/kit/Form";
import { Notice } from "@/kit/Notice";
import { toast } from "@/kit/Toast";
import { plural, sentence } from "@/lib/format";
import { useSince } from "@/screens/confirm/useSince";

export function Erase({ id }: { id: string }) {
  // It searches the stored messages, which is too slow to do on every change.
  const obstacle = useQuery({
    queryKey: ["erasure", id],
    queryFn: () => commands.erasureObstacle(id),
    staleTime: "static",
    gcTime: 0,
  }).data;
  const since = useSince();
  const whyNot = obstacle && sentence(obstacle.message);
  return (
    <FormDialog
      title={`Erase personal data: ${id}`}
      verb="Erase"
      danger
      whyNot={whyNot}
      submit={async (confirmed) => commands.erase(id, confirmed, await since())}
      done={(erased) => openDialog(<Remains erased={erased} />)}
    >
      <p className="text-soft">
        The holder’s names, accounts, addresses and notes are deleted, and the policy can no longer be
        changed. Totals, timelines and reports stay as they are.
      </p>
      {whyNot && <Notice tone="warn">{whyNot}</Notice>}
    </FormDialog>
  );
}

function Remains({ erased: { recordsDeleted, bankFilesRedacted, copies, remains } }: { erased: Erased }) {
  return (
    <Outcome title="The personal data is erased">
      <Notice tone="good">
        {plural(recordsDeleted, "record")} deleted, and {plural(bankFilesRedacted, "stored bank file")}{" "}
        redacted.
      </Notice>
      <h3 className="font-semibold">Where copies may remain</h3>
      {remains.map((place) => (
        <p key={place} className="wrap-anywhere text-soft">
          {place}
        </p>
      ))}
      {copies.length > 0 && (
        <div>
          <Button onPress={() => openDialog(<DeleteCopies />)}>Delete Owed’s copies</Button>
        </div>
      )}
    </Outcome>
  );
}

function DeleteCopies() {
  return (
    <FormDialog
      title="Delete Owed’s copies of the store"
      verb="Delete the copies"
      danger
      submit={commands.deleteCopies}
      done={(deleted) => toast(`Copies deleted: ${deleted.length}.`)}
    >
      <p className="text-soft">
        These are the backups on this computer, and the file that a move to a team left behind. A store that
        is kept on this computer is backed up anew first.
      </p>
    </FormDialog>
  );
}
