import { useQuery } from "@tanstack/react-query";
import type { KeyboardEvent } from "react";
import { commands } from "@/bindings";
import { type Bound, TextField } from "@/kit/Field";
import { money } from "@/lib/format";

const STEPS: Record<string, number> = { ArrowDown: 1, ArrowUp: -1 };

/** Any policy can be typed. The arrow keys go through the likely ones, and none is chosen until a person does so. */
export function PolicyField({ subject, value, onChange }: Bound<string> & { subject: string }) {
  const likely =
    useQuery({ queryKey: ["row", subject], queryFn: () => commands.openRow(subject), gcTime: 0 }).data
      ?.likely ?? [];
  const step = (event: KeyboardEvent) => {
    const by = STEPS[event.key];
    const next = by && likely[likely.findIndex(({ policy }) => policy === value) + by];
    if (by) event.preventDefault();
    if (next) onChange(next.policy);
  };
  return (
    <div className="flex flex-col gap-1.5" onKeyDownCapture={step}>
      <TextField
        label="Policy"
        required
        placeholder={likely.length ? "Type its id, or press ↓ for the likely ones" : "Type its id"}
        value={value}
        onChange={onChange}
      />
      {likely.map(({ policy, holder, owed, why }) => (
        <button
          key={policy}
          type="button"
          tabIndex={-1}
          aria-pressed={policy === value}
          onClick={() => onChange(policy)}
          className="rounded-md border bg-raised px-2.5 py-1 text-left aria-pressed:border-brand aria-pressed:bg-chosen"
        >
          <span className="flex gap-2">
            <span className="wrap-anywhere font-medium">{policy}</span>
            <span className="grow truncate">{holder}</span>
            <span className="whitespace-nowrap tabular-nums">
              {owed.cents ? `owes ${money(owed)}` : "owes nothing"}
            </span>
          </span>
          <span className="block text-soft text-xs">{why}</span>
        </button>
      ))}
    </div>
  );
}
