import { useQuery } from "@tanstack/react-query";
import { CalendarClock } from "lucide-react";
import { commands, type Figure, type RunsView } from "@/bindings";
import { Status } from "@/kit/Badge";
import { Button } from "@/kit/Button";
import { closeDialog, Dialog, openDialog } from "@/kit/Dialog";
import { asShortcut } from "@/kit/Menu";
import { Empty, Loaded, Notice } from "@/kit/Notice";
import { Card, Page } from "@/kit/Page";
import { month, plural, totals } from "@/lib/format";
import { useKept } from "@/lib/route";
import { barred, useSession } from "@/lib/session";
import { useShortcuts } from "@/lib/shortcuts";
import { Bulk } from "@/screens/cases/Bulk";
import { showRows } from "@/screens/lists/source";
import { Pauses } from "./Pauses";
import { PHASES, Run } from "./Run";
import { ScheduleForm } from "./Schedule";

export function useRuns() {
  return useQuery({ queryKey: ["runs"], queryFn: commands.runs, gcTime: 0 });
}

export function Runs({ period }: { period?: string }) {
  const query = useRuns();
  const session = useSession();
  const view = query.data;
  const schedule = {
    label: view?.plan ? "Change the schedule" : "Set a schedule",
    whyNot: barred(session, "runCollections"),
    run: () =>
      view &&
      openDialog(
        <Dialog title="The schedule">
          <ScheduleForm
            view={view}
            onDone={closeDialog}
            beside={<Button onPress={closeDialog}>Cancel</Button>}
          />
        </Dialog>,
      ),
  };
  useShortcuts("Runs", [asShortcut(schedule)]);
  const button = (
    <Button look={view?.plan ? "plain" : "primary"} whyNot={schedule.whyNot} onPress={schedule.run}>
      {schedule.label}
    </Button>
  );
  return (
    <Page
      title="Runs"
      summary={view?.plan && `Day ${view.plan[1]} of each month, at 06:00 in ${session.timeZone}`}
      actions={view?.plan && button}
    >
      <Loaded query={query}>
        {(view) =>
          view.runs.length > 0 ? (
            <Scheduled view={view} period={period} />
          ) : (
            <div className="grid grow grid-cols-[18rem_minmax(0,1fr)] items-start gap-4">
              <Pauses />
              <Empty icon={CalendarClock} tone="busy" title="No runs are scheduled" action={button}>
                Nobody is billed until an admin sets the first period and the day of the month.
              </Empty>
            </div>
          )
        }
      </Loaded>
    </Page>
  );
}

function Scheduled({ view: { runs, joinedLate }, period }: { view: RunsView; period?: string }) {
  const pressing =
    runs.findLast(({ phase }) => phase === "overdue") ??
    runs.find(({ phase }) => phase !== "coming") ??
    runs[0];
  const [chosen, choose] = useKept("run", period ?? pressing?.period);
  const shown = runs.find((run) => run.period === chosen) ?? pressing;
  const move = (by: number) => () => shown && choose(runs[runs.indexOf(shown) + by]?.period ?? chosen);
  useShortcuts("Runs", [
    { keys: ["j", "ArrowDown"], label: "Earlier run", keyOnly: true, run: move(1) },
    { keys: ["k", "ArrowUp"], label: "Later run", keyOnly: true, run: move(-1) },
  ]);
  return (
    <div className="grid grid-cols-[18rem_minmax(0,1fr)] items-start gap-4">
      <div className="flex flex-col gap-4">
        <Card flush title="Periods">
          <div className="max-h-64 overflow-y-auto">
            {runs.map((run) => (
              <button
                key={run.period}
                type="button"
                aria-current={run === shown}
                onClick={() => choose(run.period)}
                className={`flex h-8 w-full items-center justify-between border-t px-4 -outline-offset-2 ${run === shown ? "bg-chosen" : "hover:bg-hover"}`}
              >
                {month(run.period)}
                <span className="flex w-22">
                  <Status tone={PHASES[run.phase][1]}>{PHASES[run.phase][0]}</Status>
                </span>
              </button>
            ))}
          </div>
        </Card>
        <Pauses />
      </div>
      <div className="flex flex-col gap-4">
        {shown && <Run key={shown.period} run={shown} />}
        {joinedLate.count > 0 && <JoinedLate rows={joinedLate} />}
      </div>
    </div>
  );
}

function JoinedLate({ rows: { count, totals: amounts, filter } }: { rows: Figure }) {
  const whyNot = barred(useSession(), "runCollections");
  const decide = (kind: "bill" | "doNotBill") => () =>
    openDialog(<Bulk kind={kind} selection={{ kind: "matching", filter }} />);
  return (
    <Card title="Joined late">
      <Notice tone="warn">
        {plural(count, "row")} ({totals(amounts)}) of cover that no run billed, or that was billed at another
        price. It may have been dealt with elsewhere, so an admin decides.
      </Notice>
      <div className="flex justify-end gap-2">
        <Button onPress={() => showRows(filter)}>Show the rows</Button>
        <Button whyNot={whyNot} onPress={decide("doNotBill")}>
          Bill none…
        </Button>
        <Button whyNot={whyNot} onPress={decide("bill")}>
          Bill all…
        </Button>
      </div>
    </Card>
  );
}
