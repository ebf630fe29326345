import type { Money, WorkingStep } from "@/bindings";
import { days, money } from "@/lib/format";

/** How a row's amount comes about, for the person who is to confirm it. */
export function Working({ steps, total }: { steps: WorkingStep[]; total: Money }) {
  return (
    steps.length > 0 && (
      <section
        aria-label="The working"
        className="flex flex-col gap-1.5 rounded-md border bg-raised px-3 py-2"
      >
        {steps.map(({ what, cover, amount }, index) => (
          <p key={index} className="flex justify-between gap-3">
            <span className="wrap-anywhere">
              {cover && <span className="block text-soft text-xs">Cover {days(cover)}</span>} {what}
            </span>{" "}
            <span className="self-end whitespace-nowrap tabular-nums">{money(amount)}</span>
          </p>
        ))}
        {steps.length > 1 && (
          <p className="flex justify-between gap-3 border-t pt-1.5 font-semibold">
            <span>In all</span> <span className="tabular-nums">{money(total)}</span>
          </p>
        )}
      </section>
    )
  );
}
