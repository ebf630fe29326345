import { useQuery } from "@tanstack/react-query";
import { BookDashed, CircleCheck, TriangleAlert } from "lucide-react";
import { type Checkpoint, commands, type MonthEnd as Month } from "@/bindings";
import { Actions } from "@/kit/Actions";
import { Badge } from "@/kit/Badge";
import { openDialog } from "@/kit/Dialog";
import { Segments, Select } from "@/kit/Field";
import { Empty, Loaded, Notice } from "@/kit/Notice";
import { Card, Line, Page } from "@/kit/Page";
import { Progress } from "@/kit/Progress";
import { acted } from "@/lib/api";
import { count, moment, month, months, plural, sentence } from "@/lib/format";
import { useKept } from "@/lib/route";
import { barred, useSession } from "@/lib/session";
import { showRows } from "@/screens/lists/source";
import { CloseMonth, ExportJournal, ExportWorkbook } from "./dialogs";
import { Figures } from "./Figures";
import { showSum } from "./Rows";

const MONTHS_BACK = 120;

export function MonthEnd() {
  const session = useSession();
  const options = months(session.now.slice(0, 7), MONTHS_BACK, 1).reverse();
  const [period, setPeriod] = useKept("period", options[2]?.[0] ?? "");
  const query = useQuery({ queryKey: ["month end", period], queryFn: () => commands.monthEnd(period) });
  const shown = query.data?.eventsBehind === 0 ? query.data : undefined;
  const whyNot = !shown && "Wait for the figures.";
  const entries = shown?.entries;
  const actions = [
    {
      label: "Show the journal",
      whyNot,
      run: () => entries && showSum(`Journal of ${month(period)}`, { of: "entries", filter: entries }),
    },
    {
      label: "Export the journal",
      whyNot,
      run: () => entries && openDialog(<ExportJournal filter={entries} />),
    },
    { label: "Export the workbook", whyNot, run: () => openDialog(<ExportWorkbook period={period} />) },
    {
      label: "Close the month",
      whyNot:
        whyNot ||
        barred(session, "closeMonths") ||
        (shown?.closed ? "It is closed already." : shown?.whyNotClose && sentence(shown.whyNotClose)),
      run: () => shown && openDialog(<CloseMonth shown={shown} />),
    },
  ];
  const controls = (
    <>
      <Select<string> bare label="Month" options={options} value={period} onChange={setPeriod} />
      <Actions title="Month end" actions={actions} />
    </>
  );
  const state = shown && (
    <Badge tone={shown.closed ? "good" : "plain"}>{shown.closed ? "Closed" : "Open"}</Badge>
  );
  return (
    <Page title="Month end" summary={state} actions={controls}>
      <Loaded query={query}>
        {(data) => (data.eventsBehind > 0 ? <CatchingUp /> : <Shown shown={data} />)}
      </Loaded>
    </Page>
  );
}

/** Workers leave the journal alone while a run is under way, so it can be far behind just after one. */
function CatchingUp() {
  const query = useQuery({
    queryKey: ["keep journal"],
    queryFn: () =>
      commands
        .keepJournal()
        .then(() => void acted())
        .then(() => null),
    gcTime: 0,
  });
  const waiting = <Progress label="Booking the latest events…" />;
  return <Loaded query={{ data: null, error: query.error }}>{() => waiting}</Loaded>;
}

function Shown({ shown }: { shown: Month }) {
  const { closed, checklist, figures, period } = shown;
  const [currency, setCurrency] = useKept("currency", "");
  const own = figures.find((it) => it.currency === currency) ?? figures[0];
  return (
    <>
      {closed ? (
        <Notice tone="good">
          {month(period)} was closed on {moment(closed.at)} by {closed.by}. Its figures never change.
        </Notice>
      ) : (
        <Checklist checklist={checklist} />
      )}
      {own && figures.length > 1 && (
        <div className="flex">
          <Segments
            label="Currency"
            options={figures.map((it): [string, string] => [it.currency, it.currency])}
            value={own.currency}
            onChange={setCurrency}
          />
        </div>
      )}
      {own ? (
        <Figures period={period} figures={own} />
      ) : (
        <Empty icon={BookDashed} title="Nothing is booked yet">
          The journal has no entry up to the end of {month(period)}.
        </Empty>
      )}
    </>
  );
}

function Checklist({ checklist }: { checklist: Checkpoint[] }) {
  const open = checklist.filter((it) => it.obstacle);
  const done = checklist.filter((it) => !it.obstacle);
  const aside = open.length > 0 ? `${plural(open.length, "thing")} in the way` : "Nothing is in the way";
  return (
    <Card flush title="Before you close" aside={`${aside}, ${count(done.length)} done`}>
      {open.map(({ title, obstacle, list, rows }) => (
        <Line
          key={title}
          onPress={rows ? () => showSum(obstacle ?? title, rows) : list ? () => showRows(list) : undefined}
        >
          <TriangleAlert aria-label="Not yet" className="shrink-0 text-warn" />
          <span className="w-88 shrink-0 py-1.25 font-medium">{title}</span>
          <span className="py-1.25 text-soft">{obstacle}</span>
        </Line>
      ))}
      {done.length > 0 && (
        <ul className="grid grid-cols-2 gap-x-6 gap-y-1.5 border-t px-4 py-2.5 text-soft">
          {done.map(({ title }) => (
            <li key={title} className="flex items-center gap-3">
              <CircleCheck aria-label="Done" className="shrink-0 text-good" />
              {title}
            </li>
          ))}
        </ul>
      )}
    </Card>
  );
}
