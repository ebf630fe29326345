import type { ReactNode } from "react";
import type { RunsView } from "@/bindings";
import { Select, useFields } from "@/kit/Field";
import { months } from "@/lib/format";
import { barred, useSession } from "@/lib/session";
import { ProposalForm } from "@/screens/confirm/Proposal";

const MONTHS_EACH_WAY = 12;
const DAYS = Array.from({ length: 31 }, (_, index) => [`${index + 1}`, `Day ${index + 1}`] as const);

type Props = { view: RunsView; onDone: () => void; beside?: ReactNode };

export function ScheduleForm({ view, onDone, beside }: Props) {
  const session = useSession();
  const first = view.runs.findLast(({ progress }) => !progress)?.period ?? view.nextPeriod;
  const [{ from, day }, field] = useFields({ from: first, day: `${view.plan?.[1] ?? 1}` });
  return (
    <ProposalForm
      verb="Set the schedule"
      whyNot={barred(session, "runCollections")}
      typed={[from, day]}
      propose={() => ({ kind: "scheduleRuns", from, day: Number(day) })}
      done={onDone}
      beside={beside}
    >
      <p className="text-soft">
        Each month’s run is due at 06:00 in {session.timeZone}, and bills every policy with an instalment
        starting in that month. In a shorter month it is due on the last day.
      </p>
      <div className="grid grid-cols-2 gap-3">
        <Select<string>
          label="First period"
          options={months(first, MONTHS_EACH_WAY, MONTHS_EACH_WAY)}
          {...field("from")}
        />
        <Select<string> label="Day of the month" options={DAYS} {...field("day")} />
      </div>
    </ProposalForm>
  );
}
