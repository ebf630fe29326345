import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { commands, type Figure, type Figures, type ListFigures, type RowView } from "@/bindings";
import { Badge } from "@/kit/Badge";
import { Link } from "@/kit/Button";
import { Card, Line } from "@/kit/Page";
import { listOf } from "@/lib/declared";
import { count, day, money, month, relative, span, totals } from "@/lib/format";
import { go } from "@/lib/route";
import { useSession } from "@/lib/session";
import { showRows } from "@/screens/lists/source";
import { amountOf } from "@/screens/lists/words";

const LINES = 3;

export function ThreeLists({ figures }: { figures: Figures }) {
  const dashboard = useQuery({ queryKey: ["dashboard"], queryFn: commands.dashboard }).data;
  const premiums = figures.lists.find(({ list }) => list === "premiums") as ListFigures;
  return (
    <>
      <Runs figures={figures} />
      <Owing
        title="Premiums not collected"
        all={premiums.open}
        late={premiums.late}
        rows={dashboard?.premiumsNotCollected.items}
        detail={(row) => (row.overdue ? <span className="text-bad">Overdue</span> : `Due ${day(row.dueAt)}`)}
      />
      <Owing
        title="Needs attention"
        all={figures.cases.all}
        late={figures.cases.late}
        snoozed={figures.cases.snoozed}
        rows={dashboard?.needsAttention.items}
        detail={(row) => row.cause?.title}
      />
    </>
  );
}

type HeadlineProps = { value: number; beside: string; onPress: () => void; children: ReactNode };

function Headline({ value, beside, onPress, children }: HeadlineProps) {
  return (
    <div className="-mt-1.5 flex flex-col items-start gap-1 px-4 pb-3">
      <button
        type="button"
        onClick={onPress}
        className="flex cursor-pointer flex-wrap items-baseline gap-x-2.5 rounded-xs text-left hover:text-brand"
      >
        <span className="font-semibold text-3xl tracking-tight">{count(value)}</span>
        <span className="text-base text-soft">{beside}</span>
      </button>
      {children}
    </div>
  );
}

function Late({ onPress, children }: { onPress: () => void; children: ReactNode }) {
  return (
    <button
      type="button"
      onClick={onPress}
      className="cursor-pointer rounded bg-bad-wash px-1.5 text-left font-medium text-bad text-xs leading-5 hover:underline"
    >
      {children}
    </button>
  );
}

function Runs({ figures: { runsNotStarted, now } }: { figures: Figures }) {
  const overdue = runsNotStarted.filter(({ phase }) => phase === "overdue");
  const [first] = runsNotStarted;
  const open = (period?: string) => () => go({ screen: "runs", period });
  return (
    <Card flush title="Runs not started">
      <Headline value={overdue.length} beside="overdue" onPress={open()}>
        {overdue[0] ? (
          <Late onPress={open(overdue[0].period)}>Waiting for {span(overdue[0].startsAt, now)}</Late>
        ) : (
          <Badge>{first ? `The next is due ${relative(first.startsAt, now)}` : "No schedule yet"}</Badge>
        )}
      </Headline>
      {runsNotStarted.slice(0, LINES).map(({ period, phase, startsAt }) => (
        <Line key={period} onPress={open(period)}>
          <span className="grow truncate">{month(period)}</span>
          <span className={phase === "overdue" ? "text-bad" : "text-soft"}>
            {phase === "overdue" ? "Was due" : "Due to start"} {day(startsAt)}
          </span>
        </Line>
      ))}
    </Card>
  );
}

type OwingProps = {
  title: string;
  all: Figure;
  late: Figure;
  snoozed?: Figure;
  rows?: RowView[];
  detail: (row: RowView) => ReactNode;
};

function Owing({ title, all, late, snoozed, rows, detail }: OwingProps) {
  const { now } = useSession();
  return (
    <Card
      flush
      title={title}
      aside={
        !!snoozed?.count && (
          <span className="text-xs">
            <Link onPress={() => showRows(snoozed.filter)}>{count(snoozed.count)} snoozed</Link>
          </span>
        )
      }
    >
      <Headline
        value={all.count}
        beside={all.totals.length ? totals(all.totals) : ""}
        onPress={() => showRows(all.filter)}
      >
        {late.lateSince ? (
          <Late onPress={() => showRows(late.filter)}>
            {count(late.count)} late · {totals(late.totals)} · oldest {span(late.lateSince, now)}
          </Late>
        ) : (
          <Badge>None late</Badge>
        )}
      </Headline>
      {rows?.map((row) => (
        <Line key={row.subject} onPress={() => go({ screen: "row", subject: row.subject })}>
          <span className="max-w-1/2 truncate">{row.holder ?? listOf(row.list).one}</span>
          <span className="flex-1 truncate text-right text-soft text-xs">{detail(row)}</span>
          <span className="min-w-14 shrink-0 text-right tabular-nums">
            {row.amountCents !== 0 && money(amountOf(row))}
          </span>
        </Line>
      ))}
    </Card>
  );
}

export function OtherLists({ lists }: { lists: ListFigures[] }) {
  const others = lists.filter(({ list }) => !["runs", "premiums", "discrepancies"].includes(list));
  return (
    <Card flush title="Other lists">
      {others.map(({ list, open, late }) => (
        <Line key={list} onPress={() => showRows(open.filter)}>
          <span className="grow truncate">{listOf(list).shortTitle}</span>
          {late.count > 0 && <span className="whitespace-nowrap text-bad">{count(late.count)} late</span>}
          <span className="truncate text-soft tabular-nums">
            {open.totals.length > 0 && totals(open.totals)}
          </span>
          <span className="min-w-7 text-right tabular-nums">{count(open.count)}</span>
        </Line>
      ))}
    </Card>
  );
}
