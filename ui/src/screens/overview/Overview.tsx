import type { Concern, Health, Place } from "@/bindings";
import { Button } from "@/kit/Button";
import { Loaded, Notice } from "@/kit/Notice";
import { Page } from "@/kit/Page";
import { plural, time } from "@/lib/format";
import { go } from "@/lib/route";
import { useSession } from "@/lib/session";
import { showRows } from "@/screens/lists/source";
import { Automations, Rails, Workers } from "./Machinery";
import { OtherLists, ThreeLists } from "./ThreeLists";
import { Failures, Periods } from "./Trends";
import { useOverview } from "./useOverview";

export function Overview() {
  const { team } = useSession();
  const query = useOverview();
  const shown = query.error ? undefined : query.data;
  return (
    <Page
      title="Overview"
      summary="What should have happened by now and hasn’t"
      actions={
        shown && (
          <span className="text-soft text-xs">{`${plural(shown.figures.policies, "policy", "policies")} · checked at ${time(shown.health.checkedAt)}`}</span>
        )
      }
    >
      <Loaded query={query}>
        {({ figures, health }) => (
          <>
            <Concerns health={health} />
            <div className="grid grid-cols-3 gap-4">
              <ThreeLists figures={figures} />
              <div className="col-span-2 grid">
                <Periods figures={figures} />
              </div>
              <Failures failures={figures.failures} />
              <OtherLists lists={figures.lists} />
              <Automations health={health} />
              <div className="grid gap-4">
                <Rails health={health} />
                {team && <Workers health={health} />}
              </div>
            </div>
          </>
        )}
      </Loaded>
    </Page>
  );
}

/** The three lists below say these themselves. */
function isShownBelow({ code, about }: Concern): boolean {
  return code === "RunOverdue" || code === "CasesWaiting" || (code === "RowsLate" && about === "premiums");
}

function visit(place: Place): [label: string, run: () => void] {
  switch (place.kind) {
    case "rows":
      return ["Show the rows", () => showRows(place.filter)];
    case "runs":
      return ["Open runs", () => go({ screen: "runs" })];
    case "import":
      return ["Import the book", () => go({ screen: "book" })];
    case "settings":
      return ["Open settings", () => go({ screen: "settings", part: "rails" })];
    case "feeds":
      return ["Show what came", () => go({ screen: "feeds" })];
    case "recovery":
      return ["Open the recovery", () => go({ screen: "settings", part: "store" })];
  }
}

const TONES = {
  all_clear: "good",
  waiting: "warn",
  late: "bad",
  not_set_up: "busy",
  stopped: "bad",
} as const;

function Concerns({ health }: { health: Health }) {
  if (health.level === "all_clear") {
    return (
      <Notice tone="good">
        All clear. Nothing is late, nobody is waited for, and everything is working.
      </Notice>
    );
  }
  return (
    <div className="flex flex-col gap-1.5 empty:hidden">
      {health.concerns
        .filter((concern) => !isShownBelow(concern))
        .map(({ code, about, level, text, place }) => {
          const [label, run] = place ? visit(place) : [];
          const action = run && (
            <Button small onPress={run}>
              {label}
            </Button>
          );
          return (
            <Notice
              key={code + about}
              tone={code === "AutomationPaused" ? "warn" : TONES[level]}
              action={action}
            >
              {text}
            </Notice>
          );
        })}
    </div>
  );
}
