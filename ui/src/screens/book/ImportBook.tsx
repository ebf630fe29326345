import type { ReactNode } from "react";
import { type AbsentPolicies, commands, type ImportPreview, type ImportReport } from "@/bindings";
import { Notice } from "@/kit/Notice";
import { Figure } from "@/kit/Page";
import { count, plural, totals } from "@/lib/format";
import { Disagreements, OnAccounts, PolicyNotice } from "./Consequences";
import { FileImport } from "./FileImport";
import { Findings } from "./Findings";
import { Uncollectable } from "./Uncollectable";

export function ImportBook(props: { afterwards?: ReactNode; dropped?: string }) {
  return (
    <FileImport
      name="book"
      layoutOf={commands.bookLayout}
      run={commands.importPolicies}
      figures={(report) => <Counts report={report} />}
      {...props}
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
      {report.preview && <OnAccounts preview={report.preview} />}
      {report.outcome !== "imported" && report.preview?.question && (
        <Notice tone="warn">{report.preview.question}</Notice>
      )}
      <Disagreements found={report.disagreements} />
      {report.assumedPaid > 0 && (
        <Notice>
          {plural(report.assumedPaid, "new policy has", "new policies have")} no paid_until, so cover before
          the first run is taken to be paid.
        </Notice>
      )}
      {report.arrivals > 0 && (
        <Notice tone="warn">
          {plural(report.arrivals, "new policy has", "new policies have")} cover that no coming run will bill.
          A first premium of the latest run is collected at once, and the rest waits for an admin.
        </Notice>
      )}
      {report.closed > 0 && (
        <Notice>
          {plural(report.closed, "row is", "rows are")} of cancelled or erased policies, which stay so.
        </Notice>
      )}
      <Absent absent={report.absent} from="this file" />
      {report.preview && <Details preview={report.preview} />}
    </>
  );
}

function Details({
  preview: { changes, changesByField, defaults, uncollectable },
}: {
  preview: ImportPreview;
}) {
  const fields = Object.entries(changesByField).map(([field, many]) => [field, many ?? 0] as const);
  const none = <span className="text-soft">None</span>;
  return (
    <>
      <Uncollectable found={uncollectable} />
      {changes.length > 0 && (
        <>
          <p>Changes: {fields.map(([field, many]) => `${count(many)} of ${field}`).join(", ")}.</p>
          <Findings
            label="Changes"
            columns={[["Policy", "12rem"], ["Field", "12rem"], ["From"], ["To"]]}
            rows={changes.map(({ policy, field, from, to }) => [policy, field, from || none, to || none])}
            unlisted={fields.reduce((all, [, many]) => all + many, 0) - changes.length}
          />
        </>
      )}
      {defaults.length > 0 && (
        <Findings
          label="Defaults"
          columns={[["Not given", "12rem"], ["New policies", "12rem"], ["What they take"]]}
          rows={defaults.map(({ field, policies, value }) => [field, count(policies), value])}
          unlisted={0}
        />
      )}
    </>
  );
}

/** Policies in force that a file lacks are still billed, so somebody should know of them. */
export function Absent({ absent, from }: { absent: AbsentPolicies; from: string }) {
  return (
    absent.count > 0 && (
      <PolicyNotice {...absent}>
        {plural(absent.count, "policy in force is", "policies in force are")} not in {from}, and will still be
        billed.
      </PolicyNotice>
    )
  );
}
