import { BookOpen, FlaskConical, KeyRound, type LucideIcon, UsersRound } from "lucide-react";
import { useState } from "react";
import { commands, type Problem } from "@/bindings";
import { Button, Link } from "@/kit/Button";
import { openDialog } from "@/kit/Dialog";
import { Empty, ProblemNotice, Unreadable } from "@/kit/Notice";
import { Progress } from "@/kit/Progress";
import { sentence } from "@/lib/format";
import { go } from "@/lib/route";
import { storeReplaced } from "@/lib/session";
import { Restore } from "@/screens/store/Restore";
import { Connect, useTeamAddress } from "@/screens/team/Connect";
import logo from "../../../../src-tauri/icons/icon.svg";

/** No store is open: there is none yet (`StoreNotFound`), or it cannot be reached. */
export function NoStore({ problem }: { problem: Problem }) {
  const known = useTeamAddress();
  const connect = () => openDialog(<Connect known={known} />);
  if (problem.code === "StoreNotFound") return <Welcome onConnect={connect} />;
  return (
    <main className="flex h-screen">
      <h1 className="sr-only">Owed</h1>
      {known && problem.kind === "refused" ? (
        <Empty
          icon={KeyRound}
          tone="warn"
          title={`Connect to ${known.host}`}
          action={
            <Button look="primary" autoFocus onPress={connect}>
              Connect
            </Button>
          }
        >
          {sentence(problem.message)}
        </Empty>
      ) : (
        <Unreadable thrown={problem}>
          <Button onPress={connect}>Connect to a team</Button>
          {!known && <Button onPress={() => openDialog(<Restore />)}>Restore a backup</Button>}
        </Unreadable>
      )}
    </main>
  );
}

function Welcome({ onConnect }: { onConnect: () => void }) {
  const [working, setWorking] = useState("");
  const [thrown, setThrown] = useState<unknown>();
  async function open(label: string, opening: () => Promise<unknown>, setUp: boolean) {
    setWorking(label);
    try {
      await opening();
      void storeReplaced();
      if (setUp) go({ screen: "setup" });
    } catch (problem) {
      setThrown(problem);
      setWorking("");
    }
  }
  return (
    <main className="grid h-screen place-items-center bg-side">
      <div className="flex w-200 flex-col gap-6">
        <div className="flex flex-col items-center gap-2 text-center">
          <img src={logo} alt="" className="size-14" />
          <h1 className="font-semibold text-2xl tracking-tight">Welcome to Owed</h1>
          <p className="text-base text-soft">
            It collects premiums, issues refunds and sends payouts unattended, and tells you what should have
            happened by now and hasn’t.
          </p>
        </div>
        <div className="flex min-h-48 flex-col gap-4">
          {working ? (
            <Progress label={working} />
          ) : (
            <>
              <div className="grid grid-cols-3 gap-4">
                <Way
                  icon={FlaskConical}
                  title="Explore the demo"
                  about="2,000 fictional policies with three months of history. No real money can move."
                  onPress={() => open("Acting out three months…", () => commands.showDemo(true), false)}
                />
                <Way
                  icon={BookOpen}
                  title="Set up a real book"
                  about="Time zone, rail, import and schedule. Nobody is charged until the last step."
                  onPress={() => open("Creating the store…", () => commands.createStore("live"), true)}
                />
                <Way
                  icon={UsersRound}
                  title="Connect to a team"
                  about="Join your colleagues on PostgreSQL with your own login, or found a team."
                  onPress={onConnect}
                />
              </div>
              <p className="text-center text-soft">
                Coming from another machine?{" "}
                <Link onPress={() => openDialog(<Restore />)}>Restore a backup</Link>
              </p>
              {!!thrown && <ProblemNotice thrown={thrown} />}
            </>
          )}
        </div>
      </div>
    </main>
  );
}

type WayProps = { icon: LucideIcon; title: string; about: string; onPress: () => void };

function Way({ icon: Icon, title, about, onPress }: WayProps) {
  return (
    <button
      type="button"
      onClick={onPress}
      className="flex cursor-pointer flex-col items-start gap-1 rounded-lg border border-edge bg-raised p-5 text-left hover:border-brand"
    >
      <Icon aria-hidden className="mb-2 size-5 text-brand" />
      <span className="font-semibold text-base">{title}</span>
      <span className="text-soft">{about}</span>
    </button>
  );
}
