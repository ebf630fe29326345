import type { ReactNode } from "react";
import { type AbsentPolicies, commands, type ImportReport } from "@/bindings";
import { Link } from "@/kit/Button";
import { Notice } from "@/kit/Notice";
import { Figure } from "@/kit/Page";
import { count, plural, totals } from "@/lib/format";
import { go } from "@/lib/route";
import { FileImport } from "./FileImport";

export function ImportBook({ afterwards }: { afterwards?: ReactNode }) {
  return (
    <FileImport
      layoutOf={commands.bookLayout}
      run={commands.importPolicies}
      figures={(report) => <Counts report={report} />}
      afterwards={afterwards}
    />
  );
}

function Counts({ report }: { report: ImportReport }) {
  return (
    <>
      <div className="grid grid-cols-[repeat(4,1fr)_2fr] rounded-md bg-side px-3 py-2">
        <Figure label="New" value={count(report.new)} />
        <Figure label="Changed" value={count(report.changed)} />
        <Figure label="Unchanged" value={count(report.unchanged)} />
        <Figure label="Refused" value={count(report.refused.count)} />
        <Figure label="Premiums per instalment" value={totals(report.premiums.totals)} />
      </div>
      {report.arrivals > 0 && (
        <Notice tone="warn">
          {plural(report.arrivals, "new policy has", "new policies have")} an instalment in a run that has
          already started. A first premium is collected at once, and an older policy waits for an admin.
        </Notice>
      )}
      {report.closed > 0 && (
        <Notice>
          {plural(report.closed, "row is", "rows are")} of cancelled or erased policies, which stay so.
        </Notice>
      )}
      <Absent absent={report.absent} from="this file" />
    </>
  );
}

/** Policies in force that a file lacks are still billed, so somebody should know of them. */
export function Absent({ absent, from }: { absent: AbsentPolicies; from: string }) {
  return (
    absent.count > 0 && (
      <Notice tone="warn">
        <details>
          <summary>
            {plural(absent.count, "policy in force is", "policies in force are")} not in {from}, and will
            still be billed.
          </summary>
          <p className="mt-1 flex flex-wrap gap-x-3">
            {absent.ids.map((id) => (
              <Link key={id} onPress={() => go({ screen: "policy", id })}>
                {id}
              </Link>
            ))}
            {absent.count > absent.ids.length && `and ${count(absent.count - absent.ids.length)} more`}
          </p>
        </details>
      </Notice>
    )
  );
}
