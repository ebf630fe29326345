import { Ellipsis, FlaskConical } from "lucide-react";
import { commands, type Role } from "@/bindings";
import { Button } from "@/kit/Button";
import { Segments } from "@/kit/Field";
import { perform } from "@/kit/Form";
import { Menu } from "@/kit/Menu";
import { moment } from "@/lib/format";
import { barred, storeReplaced, useSession } from "@/lib/session";
import { useShortcuts } from "@/lib/shortcuts";

const STEPS = [
  ["hour", 1],
  ["day", 24],
  ["week", 7 * 24],
] as const;

const ROLES: [Role, string][] = [
  ["staff", "Staff"],
  ["supervisor", "Supervisor"],
  ["admin", "Admin"],
];

function replaceStore(replacing: Promise<unknown>): Promise<void> {
  return perform(replacing.finally(storeReplaced));
}

/** A rehearsal store says so on every screen, and has a clock that can be moved on. */
export function RehearsalBar() {
  const session = useSession();
  const demo = session.kind === "demo";
  const whyNot = !demo && barred(session, "configure");
  const move = (name: string, hours: number) =>
    perform(commands.moveClock(hours), `The clock moved on one ${name}.`);
  const play = (role: Role) => perform(commands.playRole(role));
  const exits = [
    { label: "Start the demo afresh", run: () => replaceStore(commands.restartDemo()) },
    { label: "Leave the demo", run: () => replaceStore(commands.showDemo(false)) },
  ];
  useShortcuts("Rehearsal", [
    ...STEPS.map(
      ([name, hours]) =>
        session.kind !== "live" && { label: `Move the clock on one ${name}`, run: () => move(name, hours) },
    ),
    ...(demo
      ? [...ROLES.map(([role]) => ({ label: `Work as ${role}`, run: () => play(role) })), ...exits]
      : []),
  ]);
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
      {demo && (
        <Segments label="Role" options={ROLES} value={session.actor.roles[0] ?? "admin"} onChange={play} />
      )}
      <time dateTime={session.now} className="ml-3 whitespace-nowrap font-medium text-play tabular-nums">
        {moment(session.now)}
      </time>
      {STEPS.map(([name, hours]) => (
        <Button key={name} small whyNot={whyNot} onPress={() => move(name, hours)}>
          +1 {name}
        </Button>
      ))}
      {demo && (
        <Menu actions={exits}>
          <Button small look="quiet" icon={Ellipsis} label="More about the demo" />
        </Menu>
      )}
    </section>
  );
}
