import { useQuery } from "@tanstack/react-query";
import {
  type Billing,
  commands,
  type Exclusion,
  type RunPreview,
  type RunView,
  type Tally,
} from "@/bindings";
import { TextField, useFields } from "@/kit/Field";
import { ProblemNotice } from "@/kit/Notice";
import { Figure } from "@/kit/Page";
import { Progress } from "@/kit/Progress";
import { actions } from "@/lib/api";
import { count, month, plural, totals } from "@/lib/format";
import { useLatestImport } from "@/screens/book/Book";
import { Absent } from "@/screens/book/ImportBook";
import { Uncollectable } from "@/screens/book/Uncollectable";
import { ProposalDialog } from "@/screens/confirm/Proposal";

const EXCLUSIONS: Record<Exclusion, string> = {
  not_due: "No instalment in this period",
  not_started: "Not started yet",
  paid_up: "Already paid",
  partly_paid: "Partly paid, so an admin decides on the rest",
  lapsed: "Lapsed",
  ended: "Ended",
  cancelled: "Cancelled",
};

/** It reads the whole book, so it is worked out once for each look and not on every change. */
function usePreview({ period, progress }: RunView, purpose: string) {
  return useQuery({
    queryKey: ["preview", period, !!progress, purpose],
    queryFn: () => commands.previewRun(period),
    staleTime: "static",
    gcTime: 0,
  });
}

function Billed({ label, billed }: { label: string; billed: Tally }) {
  return (
    <Figure label={label} value={totals(billed.totals)}>
      {plural(billed.count, "premium")}
    </Figure>
  );
}

function Comparison({ preview: { billing, previous, started } }: { preview: RunPreview }) {
  return (
    <div className="grid grid-cols-2 rounded-md bg-side px-3 py-2">
      <Billed label={started ? "Billed by the run" : "Would be billed"} billed={billing.billed} />
      {previous && <Billed label={`${month(previous[0])} billed`} billed={previous[1].billed} />}
    </div>
  );
}

function Exclusions({ now, before }: { now: Billing; before?: [string, Billing] | null }) {
  const reasons = (Object.keys(EXCLUSIONS) as Exclusion[]).filter(
    (why) => now.excluded[why] || before?.[1].excluded[why],
  );
  if (reasons.length === 0) return <p className="text-soft">No policy is left out.</p>;
  return (
    <table className="w-full text-right tabular-nums">
      <thead className="text-soft text-xs">
        <tr className="*:pb-1 *:font-medium">
          <th className="text-left">Left out</th>
          <th className="w-24">Policies</th>
          {before && <th className="w-20">In {month(before[0], "short")}</th>}
        </tr>
      </thead>
      <tbody>
        {reasons.map((why) => (
          <tr key={why} className="h-7 border-t">
            <td className="text-left">{EXCLUSIONS[why]}</td>
            <td>{count(now.excluded[why] ?? 0)}</td>
            {before && <td className="text-soft">{count(before[1].excluded[why] ?? 0)}</td>}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

export function Preview({ run }: { run: RunView }) {
  const { data, error } = usePreview(run, "page");
  const latest = useLatestImport();
  if (error) return <ProblemNotice thrown={error} />;
  if (!data) return <Progress label="Looking at each policy…" />;
  return (
    <>
      <Comparison preview={data} />
      <Uncollectable found={data.uncollectable} />
      {latest && !data.started && <Absent absent={latest.absent} from="the latest import" />}
      <Exclusions now={data.billing} before={data.previous} />
    </>
  );
}

/** Confirms against a preview of its own, as the one on the page may be hours old. A refusal counts again. */
export function Start({ run }: { run: RunView }) {
  const { data, error } = usePreview(run, `start ${actions.use()}`);
  const [{ reason }, field] = useFields({ reason: "" });
  const early = run.phase === "coming";
  const billed = data?.billing.billed ?? { count: 0, totals: [] };
  return (
    <ProposalDialog
      title={early ? `Bring the ${month(run.period)} run forward` : `Start the ${month(run.period)} run`}
      verb={data ? `Bill ${plural(billed.count, "premium")}` : "Bill"}
      whyNot={!data && "Wait for the count and total."}
      typed={billed}
      reason={reason}
      propose={() => ({ kind: "startRun", period: run.period, bringForward: early, billed })}
    >
      {error ? (
        <ProblemNotice thrown={error} />
      ) : data ? (
        <>
          <Comparison preview={data} />
          <Uncollectable found={data.uncollectable} />
        </>
      ) : (
        <Progress label="Counting…" />
      )}
      <p className="text-soft">A run starts once. Its premiums are collected as soon as they are billed.</p>
      {early && (
        <TextField label="Reason" required placeholder="It goes on the timeline" {...field("reason")} />
      )}
    </ProposalDialog>
  );
}
