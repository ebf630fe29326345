import type { ReactNode } from "react";
import type { Disagreement, ImportPreview, Tally } from "@/bindings";
import { Link } from "@/kit/Button";
import { Notice } from "@/kit/Notice";
import { Figure } from "@/kit/Page";
import { count, plural, totals } from "@/lib/format";
import { go } from "@/lib/route";

/** What an import does to the accounts of its policies. */
export function OnAccounts({ preview: { charged, credited, listed } }: { preview: ImportPreview }) {
  const sums: [string, Tally][] = [
    ["Charged for billed cover", charged],
    ["Credited for billed cover", credited],
    ["For an admin to bill or not", listed],
  ];
  return (
    sums.some(([, sum]) => sum.count > 0) && (
      <section
        aria-label="What this does to accounts"
        className="grid grid-cols-3 rounded-md bg-side px-3 py-2"
      >
        {sums.map(([label, sum]) => (
          <Figure key={label} label={label} value={totals(sum.totals)}>
            {sum.count > 0 && plural(sum.count, "policy", "policies")}
          </Figure>
        ))}
      </section>
    )
  );
}

/** The fields in which Owed keeps what it has, whatever the file says. */
export function Disagreements({ found }: { found: Disagreement[] }) {
  return found.map(({ field, ...policies }) => (
    <PolicyNotice key={field} {...policies}>
      Owed keeps another {field} than the file gives, for {plural(policies.count, "policy", "policies")}.
      Correct the book, or change it on the policy’s page.
    </PolicyNotice>
  ));
}

/** A warning that opens to the policies that it is about. */
export function PolicyNotice(props: { count: number; ids: string[]; children: ReactNode }) {
  const { ids, children } = props;
  return (
    <Notice tone="warn">
      <details>
        <summary>{children}</summary>
        <p className="mt-1 flex flex-wrap gap-x-3">
          {ids.map((id) => (
            <Link key={id} onPress={() => go({ screen: "policy", id })}>
              {id}
            </Link>
          ))}
          {props.count > ids.length && `and ${count(props.count - ids.length)} more`}
        </p>
      </details>
    </Notice>
  );
}
