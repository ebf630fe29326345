import { useQuery } from "@tanstack/react-query";
import { commands } from "@/bindings";
import { Actions } from "@/kit/Actions";
import { Button } from "@/kit/Button";
import { openDialog } from "@/kit/Dialog";
import { perform } from "@/kit/Form";
import { Loaded } from "@/kit/Notice";
import { Card, Line } from "@/kit/Page";
import { SaveFile } from "@/kit/SaveFile";
import { count, moment, words } from "@/lib/format";
import { barred, useSession } from "@/lib/session";
import { Verify } from "@/screens/audit/Verify";
import { DeclareRestored, Recovery } from "./Recovery";
import { Restore } from "./Restore";

export function Store() {
  const session = useSession();
  const whyNot = barred(session, "configure");
  return (
    <>
      <Recovery />
      {session.team ? (
        <Card title="Backups">
          <p className="text-soft">
            A team’s store is backed up with pg_dump and restored with pg_restore. Owed notices a restore by
            itself, and pauses.
          </p>
        </Card>
      ) : (
        !whyNot && <Backups />
      )}
      <Card title="Verification">
        <Verify />
      </Card>
      <Card title="Restored outside Owed">
        <div className="flex items-center gap-4">
          <p className="grow text-soft">
            If this whole machine or its data folder came back from a backup, Owed cannot notice. Say so, and
            it asks the rails before it sends anything.
          </p>
          <Button whyNot={whyNot} onPress={() => openDialog(<DeclareRestored />)}>
            Declare a restore
          </Button>
        </div>
      </Card>
    </>
  );
}

function Backups() {
  const query = useQuery({ queryKey: ["backups"], queryFn: commands.backups, gcTime: 0 });
  const actions = [
    { label: "Restore from a file", run: () => openDialog(<Restore />) },
    { label: "Save a copy elsewhere", run: () => openDialog(<SaveCopy />) },
    { label: "Back up now", run: () => perform(commands.backUp(null), "The store is backed up.") },
  ];
  return (
    <Card flush title="Backups" actions={<Actions small title="Backups" actions={actions} />}>
      <p className="px-4 pb-3 text-soft">
        A live store is backed up daily. Backups share its disk, so keep a copy elsewhere too.
      </p>
      <Loaded query={query}>
        {(backups) =>
          backups.map(({ path, kind, at, bytes }) => (
            <Line key={path}>
              <span className="w-36 tabular-nums" title={path}>
                {moment(at)}
              </span>
              <span className="grow">{words(kind)}</span>
              <span className="text-soft tabular-nums">{count(Math.ceil(bytes / 1e6))} MB</span>
              <Button small look="quiet" onPress={() => openDialog(<Restore backup={path} />)}>
                Restore…
              </Button>
            </Line>
          ))
        }
      </Loaded>
    </Card>
  );
}

function SaveCopy() {
  return (
    <SaveFile
      title="Save a copy of the store"
      verb="Save"
      name={`owed-${useSession().now.slice(0, 10)}.sqlite`}
      hint="The copy holds personal data and is not encrypted. Owed never deletes it."
      save={async (path) => `The copy is saved to ${await commands.backUp(path)}`}
    />
  );
}
