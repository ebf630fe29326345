import type { CauseGroup, Figure, Figures, PeriodFigures, RunView } from "@/bindings";
import { Link } from "@/kit/Button";
import { Bar, Legend } from "@/kit/Chart";
import { Card, Line } from "@/kit/Page";
import { count, month, totals } from "@/lib/format";
import { go } from "@/lib/route";
import { showRows } from "@/screens/lists/source";

const PERIODS_SHOWN = 6;
const CAUSES_SHOWN = 5;

const SHARES = [
  { label: "Collected", tone: "good", of: (period: PeriodFigures) => period.collected },
  { label: "Waiting", tone: "busy", of: (period: PeriodFigures) => period.waiting },
  { label: "With a person", tone: "warn", of: (period: PeriodFigures) => period.withAPerson },
  { label: "Closed otherwise", tone: "plain", of: (period: PeriodFigures) => period.closedOtherwise },
] as const;

const GRID =
  "grid w-full grid-cols-[7.5rem_1fr_minmax(6rem,auto)_4rem_5.5rem] items-center gap-x-3 tabular-nums";

export function Periods({ figures: { periods, currentRun } }: { figures: Figures }) {
  const shown = periods.slice(-PERIODS_SHOWN).reverse();
  return (
    <Card flush title="Recent periods" aside={<Legend parts={SHARES} />}>
      {currentRun ? (
        <CurrentRun run={currentRun} />
      ) : (
        <p className="px-4 pb-4 text-soft">No run has started yet.</p>
      )}
      {shown.length > 0 && (
        <div className={`${GRID} px-4 pb-1 text-right text-soft text-xs`}>
          <span className="col-start-3">Collected</span> <span>Waiting</span> <span>With a person</span>
        </div>
      )}
      {shown.map((period) => (
        <Line key={period.period}>
          <div className={GRID}>
            <span>
              <Link onPress={() => go({ screen: "runs", period: period.period })}>
                {month(period.period)}
              </Link>
            </span>
            <Bar
              thick
              parts={SHARES.map(({ label, tone, of }) => ({
                label,
                tone,
                value: of(period).count,
                text: count(of(period).count),
              }))}
            />
            <span className="text-right">{totals(period.collected.totals)}</span>
            <Rows figure={period.waiting} />
            <Rows figure={period.withAPerson} />
          </div>
        </Line>
      ))}
    </Card>
  );
}

function Rows({ figure }: { figure: Figure }) {
  return (
    <span className="text-right text-soft">
      {figure.count === 0 ? "0" : <Link onPress={() => showRows(figure.filter)}>{count(figure.count)}</Link>}
    </span>
  );
}

function CurrentRun({ run: { period, text, progress, phase } }: { run: RunView }) {
  const [done, all] = progress ?? [0, 0];
  return (
    <div className="flex flex-col gap-1.5 px-4 pb-3">
      <p className="flex justify-between gap-3">
        <span>
          <span className="font-medium">{month(period)} run.</span> <span className="text-soft">{text}</span>
        </span>
        <span className="text-soft tabular-nums">{all > 0 && `${Math.floor((100 * done) / all)}%`}</span>
      </p>
      {phase !== "finished" && (
        <Bar
          parts={[{ label: "Done", tone: "busy", value: done, text: `${count(done)} of ${count(all)}` }]}
          of={all}
        />
      )}
    </div>
  );
}

export function Failures({ failures }: { failures: CauseGroup[] }) {
  const most = failures[0]?.rows.count;
  const rest = failures.length - CAUSES_SHOWN;
  return (
    <Card
      flush
      title="Failures by cause"
      aside={
        rest > 0 && (
          <span className="text-xs">
            <Link onPress={() => go({ screen: "cases" })}>{rest} more</Link>
          </span>
        )
      }
    >
      {failures.length === 0 && <p className="px-4 pb-4 text-soft">No open row has failed.</p>}
      {failures.slice(0, CAUSES_SHOWN).map(({ cause, rows }) => (
        <Line key={cause.code} onPress={() => showRows(rows.filter)}>
          <span className="grow truncate" title={cause.title}>
            {cause.title}
          </span>
          <span className="w-7 shrink-0">
            <Bar
              parts={[{ label: "Amount", tone: "warn", value: rows.count, text: totals(rows.totals) }]}
              of={most}
            />
          </span>
          <span className="min-w-3 text-right tabular-nums">{count(rows.count)}</span>
        </Line>
      ))}
    </Card>
  );
}
