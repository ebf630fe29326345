import type { Uncollectable as Found } from "@/bindings";
import { Notice } from "@/kit/Notice";
import { count, plural, totals } from "@/lib/format";
import { Findings } from "./Findings";

/** Policies whose premiums would wait or go to a person, known before anything is billed. */
export function Uncollectable({ found: { premiums, causes, policies } }: { found: Found }) {
  const byCause = Object.entries(causes).map(([cause, many]) => `${cause}: ${count(many ?? 0)}`);
  return (
    premiums.count > 0 && (
      <Notice tone="warn">
        <details>
          <summary>
            {plural(premiums.count, "policy", "policies")} with premiums of {totals(premiums.totals)} could
            not be collected. {byCause.join(". ")}.
          </summary>
          <div className="mt-2 bg-raised text-ink">
            <Findings
              label="Policies that could not be collected"
              columns={[["Policy", "12rem"], ["Why"]]}
              rows={policies}
              unlisted={premiums.count - policies.length}
            />
          </div>
        </details>
      </Notice>
    )
  );
}
