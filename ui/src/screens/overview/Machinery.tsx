import type { AutomationState, Health, RailState } from "@/bindings";
import { Status, type Tone } from "@/kit/Badge";
import { Card, Line } from "@/kit/Page";
import { capital, relative } from "@/lib/format";
import { railTitle } from "@/screens/lists/words";

const STATES: Record<AutomationState | RailState | "silent" | "untried", [string, Tone]> = {
  working: ["Working", "good"],
  paused: ["Paused", "warn"],
  stalled: ["Stalled", "bad"],
  failing: ["Failing", "bad"],
  not_in_use: ["Not in use", "plain"],
  silent: ["Silent", "bad"],
  ready: ["Ready", "good"],
  untried: ["Not used yet", "plain"],
  down: ["Down", "bad"],
  missing: ["Not set up", "bad"],
};

type PartProps = { name: string; state: keyof typeof STATES; lastWorked: string | null; now: string };

function Part({ name, state, lastWorked, now }: PartProps) {
  const [words, tone] = STATES[state];
  return (
    <Line>
      <span className="grow truncate">{name}</span>
      <span className="whitespace-nowrap text-soft">{lastWorked ? relative(lastWorked, now) : "never"}</span>
      <span className="flex w-22 shrink-0">
        <Status tone={tone}>{words}</Status>
      </span>
    </Line>
  );
}

const LAST_WORKED = <span className="text-xs">Last worked</span>;

export function Automations({ health: { automations, checkedAt } }: { health: Health }) {
  return (
    <Card flush title="Automations" aside={LAST_WORKED}>
      {automations.map((one) => (
        <Part key={one.automation} {...one} name={capital(one.automation)} now={checkedAt} />
      ))}
    </Card>
  );
}

export function Rails({ health: { rails, checkedAt } }: { health: Health }) {
  return (
    <Card flush title="Rails" aside={LAST_WORKED}>
      {rails.length === 0 && <p className="px-4 pb-4 text-soft">No rail is set up, so no money can move.</p>}
      {rails.map((one) => (
        <Part
          key={one.rail}
          {...one}
          state={one.state === "ready" && !one.lastWorked ? "untried" : one.state}
          name={railTitle(one.rail) + (one.isDefault ? " (default)" : "")}
          now={checkedAt}
        />
      ))}
    </Card>
  );
}

/** A heartbeat keeps real time, whatever a rehearsal's clock says. */
export function Workers({ health: { workers } }: { health: Health }) {
  return (
    <Card flush title="Workers" aside={<span className="text-xs">Last seen</span>}>
      {workers.length === 0 && <p className="px-4 pb-4 text-soft">No machine is working the lists.</p>}
      {workers.map(({ login, host, alive, lastSeen }, place) => (
        <Part
          key={place}
          name={`${login} on ${host}`}
          state={alive ? "working" : "silent"}
          lastWorked={lastSeen}
          now={new Date().toISOString()}
        />
      ))}
    </Card>
  );
}
