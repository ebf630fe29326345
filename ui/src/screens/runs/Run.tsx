import { ChevronDown } from "lucide-react";
import type { Figure as Rows, RunPhase, RunView, Tally } from "@/bindings";
import { Actions } from "@/kit/Actions";
import { Badge, type Tone } from "@/kit/Badge";
import { Button, Link } from "@/kit/Button";
import { Bar } from "@/kit/Chart";
import { openDialog } from "@/kit/Dialog";
import { asShortcut, Menu } from "@/kit/Menu";
import { Card, Figure } from "@/kit/Page";
import { count, month, totals } from "@/lib/format";
import { barred, useSession } from "@/lib/session";
import { useShortcuts } from "@/lib/shortcuts";
import { inBulk, namesList } from "@/screens/cases/acts";
import { Bulk } from "@/screens/cases/Bulk";
import { showRows } from "@/screens/lists/source";
import { Preview, Start } from "./Preview";

export const PHASES: Record<RunPhase, [words: string, tone: Tone]> = {
  coming: ["Coming", "plain"],
  overdue: ["Overdue", "bad"],
  billing: ["Billing", "busy"],
  collecting: ["Collecting", "busy"],
  finished: ["Finished", "good"],
};

export function Run({ run }: { run: RunView }) {
  const [phase, tone] = PHASES[run.phase];
  const title = (
    <span className="flex items-center gap-2">
      {month(run.period)} <Badge tone={tone}>{phase}</Badge>
    </span>
  );
  return (
    <Card
      title={title}
      aside={run.progress && <WholeRun run={run} />}
      actions={!run.progress && <StartButton run={run} />}
    >
      <p>{run.text}</p>
      {run.progress && <Shares run={run} />}
      {run.phase !== "billing" && <Preview run={run} />}
    </Card>
  );
}

function StartButton({ run }: { run: RunView }) {
  const start = {
    label: run.phase === "coming" ? "Bring forward" : "Start now",
    keys: ["s"],
    primary: run.phase !== "coming",
    whyNot: barred(useSession(), "runCollections"),
    run: () => openDialog(<Start run={run} />),
  };
  return <Actions title="This run" actions={[start]} />;
}

function WholeRun({ run: { premiums, phase } }: { run: RunView }) {
  const session = useSession();
  const kinds = inBulk(false, "premiums").filter((kind) => namesList(kind, "premiums"));
  const whyNot =
    (phase === "billing" &&
      "Wait until it has billed every policy. To stop it collecting, pause premiums.") ||
    (premiums.owed.count === 0 && "None of its premiums is still owed.");
  const actions = kinds.map(({ name, label, operation }) => ({
    label: `${label}…`,
    whyNot: barred(session, operation) || whyNot,
    run: () =>
      openDialog(<Bulk kind={name} selection={{ kind: "matching", filter: premiums.owed.filter }} />),
  }));
  useShortcuts("All that this run is still owed", actions.map(asShortcut));
  return (
    <Menu actions={actions}>
      <Button small>
        All that is still owed <ChevronDown aria-hidden className="size-3" />
      </Button>
    </Menu>
  );
}

function Shares({ run: { phase, premiums, progress } }: { run: RunView }) {
  const [done, all] = progress ?? [0, 0];
  const shares: [label: string, tone: Tone, rows: Tally | Rows][] = [
    ["Collected", "good", premiums.collected],
    ["Waiting", "busy", premiums.waiting],
    ["With a person", "warn", premiums.withAPerson],
    ["Closed otherwise", "plain", premiums.closedOtherwise],
  ];
  return (
    <>
      {phase === "billing" && (
        <Bar parts={[{ label: "Billed", tone: "busy", value: done, text: count(done) }]} of={all} />
      )}
      <Bar
        thick
        parts={shares.map(([label, tone, rows]) => ({
          label,
          tone,
          value: rows.count,
          text: count(rows.count),
        }))}
      />
      <div className="grid grid-cols-4 gap-3">
        {shares.map(([label, , rows]) => (
          <Figure
            key={label}
            label={label}
            value={
              "filter" in rows && rows.count > 0 ? (
                <Link onPress={() => showRows(rows.filter)}>{count(rows.count)}</Link>
              ) : (
                count(rows.count)
              )
            }
          >
            {totals(rows.totals)}
          </Figure>
        ))}
      </div>
    </>
  );
}
