import { FlaskConical } from "lucide-react";
import { commands } from "@/bindings";
import { Button } from "@/kit/Button";
import { perform } from "@/kit/Form";
import { moment } from "@/lib/format";
import { barred, storeReplaced, useSession } from "@/lib/session";
import { useShortcuts } from "@/lib/shortcuts";

const STEPS = [
  ["hour", 1],
  ["day", 24],
  ["week", 7 * 24],
] as const;

/** A rehearsal store says so on every screen, and has a clock that can be moved on. */
export function RehearsalBar() {
  const session = useSession();
  const demo = session.kind === "demo";
  const whyNot = barred(session, "configure");
  const move = (name: string, hours: number) =>
    perform(commands.moveClock(hours), `The clock moved on one ${name}.`);
  useShortcuts(
    "Rehearsal",
    STEPS.map(
      ([name, hours]) =>
        session.kind !== "live" && { label: `Move the clock on one ${name}`, run: () => move(name, hours) },
    ),
  );
  if (session.kind === "live") return null;
  return (
    <section
      aria-label="Rehearsal"
      className="flex h-9 shrink-0 items-center gap-2 border-b bg-play-wash pr-2 pl-4 text-xs"
    >
      <FlaskConical aria-hidden className="text-play" />
      <p className="grow truncate text-play">
        <strong className="mr-2 font-semibold">{demo ? "Demo" : "Rehearsal"}</strong>
        {demo && "Everyone here is fictional. "}No real money can move.
      </p>
      <time dateTime={session.now} className="ml-3 whitespace-nowrap font-medium text-play tabular-nums">
        {moment(session.now)}
      </time>
      {STEPS.map(([name, hours]) => (
        <Button key={name} small whyNot={whyNot} onPress={() => move(name, hours)}>
          +1 {name}
        </Button>
      ))}
      {demo && (
        <Button small look="quiet" onPress={() => perform(commands.showDemo(false).then(storeReplaced))}>
          Leave the demo
        </Button>
      )}
    </section>
  );
}
