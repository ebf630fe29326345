import { useQuery } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import type { FileLayout, ImportOptions, ImportOutcome, ReadOptions, RefusedRows } from "@/bindings";
import { Button } from "@/kit/Button";
import { Checkbox } from "@/kit/Field";
import { Form } from "@/kit/Form";
import { Notice, ProblemNotice } from "@/kit/Notice";
import { PathField } from "@/kit/PathField";
import { Progress } from "@/kit/Progress";
import { count, plural, sentence } from "@/lib/format";
import { barred, useSession } from "@/lib/session";
import { Matching } from "./Matching";

type Report = { outcome: ImportOutcome; refused: RefusedRows; layout: FileLayout };

type Props<R> = {
  layoutOf: (path: string, read: ReadOptions) => Promise<FileLayout>;
  run: (path: string, options: ImportOptions) => Promise<R>;
  /** The counts of a preview or an import. */
  figures: (report: R) => ReactNode;
  /** Offered once the file is in. */
  afterwards?: ReactNode;
};

const TABLES = ["csv", "xlsx", "tsv", "txt"];

/** Choose a file, match its columns, see what it would do, and only then take it. */
export function FileImport<R extends Report>({ layoutOf, run, figures, afterwards }: Props<R>) {
  const whyNot = barred(useSession(), "import");
  const [path, setPath] = useState("");
  const [read, setRead] = useState<ReadOptions>({});
  const [report, setReport] = useState<R>();
  const [takeGoodRows, setTakeGoodRows] = useState(false);
  // A path that is still being typed names no file, so its faults wait until the person asks for the preview.
  const layout = useQuery({
    queryKey: ["layout", path, read],
    queryFn: () => layoutOf(path, read),
    enabled: /\.\w{3,4}\s*$/.test(path) && !whyNot,
    placeholderData: (last, query) => (query?.queryKey[1] === path ? last : undefined),
    staleTime: "static",
    gcTime: 0,
  });
  const choose = (chosen: string) => {
    setPath(chosen);
    setRead({});
    setReport(undefined);
    setTakeGoodRows(false);
  };

  if (!report) {
    return (
      <Form
        key="preview"
        verb="Preview"
        whyNot={whyNot}
        submit={() => run(path, { read, dryRun: true })}
        done={setReport}
        working={<Progress label="Checking each row…" />}
      >
        <PathField
          label="File"
          required
          hint="CSV or xlsx. A preview changes nothing."
          wanted={{ kind: "file", extensions: TABLES }}
          value={path}
          onChange={choose}
        />
        {layout.data && <Matching layout={layout.data} value={read} onChange={setRead} />}
        {!!layout.error && !layout.isFetching && read.columns && <ProblemNotice thrown={layout.error} />}
      </Form>
    );
  }
  const { outcome, refused } = report;
  const findings = (
    <>
      {figures(report)}
      <Unread layout={report.layout} />
      <Refused refused={refused} />
    </>
  );
  if (outcome === "imported") {
    return (
      <div className="flex flex-col gap-3">
        <Notice tone="good">The file was imported.</Notice>
        {findings}
        <div className="flex justify-end gap-2">
          <Button onPress={() => choose("")}>Import another file</Button>
          {afterwards}
        </div>
      </div>
    );
  }
  return (
    <Form
      key="import"
      verb="Import"
      whyNot={refused.count > 0 && !takeGoodRows && "Mend the refused rows, or choose to take the good ones."}
      submit={() => run(path, { read, takeGoodRows })}
      done={setReport}
      beside={<Button onPress={() => setReport(undefined)}>Back</Button>}
      working={<Progress label="Importing…" />}
    >
      <Notice>Nothing has changed yet. This is what {path} would do.</Notice>
      {findings}
      {refused.count > 0 && (
        <Checkbox
          label={`Take the good rows, and leave out ${plural(refused.count, "refused row")}`}
          value={takeGoodRows}
          onChange={setTakeGoodRows}
        />
      )}
    </Form>
  );
}

function Unread({ layout: { headings, absent, skippedLines } }: { layout: FileLayout }) {
  const ignored = headings.filter(({ column, header }) => !column && header).map(({ header }) => header);
  const notes: [string, (string | number)[]][] = [
    ["Headers ignored", ignored],
    ["Columns not in the file, which change nothing", absent],
    ["Lines skipped as totals or remarks", skippedLines],
  ];
  return notes.map(
    ([title, names]) =>
      names.length > 0 && (
        <p key={title} className="text-soft">
          {title}: {names.join(", ")}.
        </p>
      ),
  );
}

function Refused({ refused: { count: rows, faults } }: { refused: RefusedRows }) {
  const unlisted = rows - new Set(faults.map(({ line }) => line)).size;
  return (
    rows > 0 && (
      // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it.
      <div tabIndex={0} className="max-h-56 overflow-y-auto rounded-md border">
        <table className="w-full text-left [&_:is(td,th)]:px-3 [&_:is(td,th)]:py-1.5">
          <thead className="sticky top-0 bg-bad-wash text-bad text-xs">
            <tr>
              <th className="w-16">Line</th>
              <th className="w-40">Column</th>
              <th>Why it is refused</th>
            </tr>
          </thead>
          <tbody>
            {faults.map(({ line, column, cause }) => (
              <tr key={`${line} ${column} ${cause}`} className="border-t align-top">
                <td className="tabular-nums">{line}</td>
                <td>{column}</td>
                <td className="wrap-anywhere">{sentence(cause)}</td>
              </tr>
            ))}
          </tbody>
        </table>
        {unlisted > 0 && <p className="border-t px-3 py-1.5 text-soft">and {count(unlisted)} more</p>}
      </div>
    )
  );
}
