import { useQuery } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import {
  events,
  type FileLayout,
  type FileWord,
  type ImportOptions,
  type ImportOutcome,
  type ReadOptions,
  type RefusedRows,
} from "@/bindings";
import { Button } from "@/kit/Button";
import { Checkbox } from "@/kit/Field";
import { Form } from "@/kit/Form";
import { Notice, ProblemNotice } from "@/kit/Notice";
import { PathField } from "@/kit/PathField";
import { Progress } from "@/kit/Progress";
import { problemOf, useHostEvent } from "@/lib/api";
import { DraftScope, forgetDrafts, useDraft } from "@/lib/draft";
import { plural, sentence } from "@/lib/format";
import { barred, useSession } from "@/lib/session";
import { Findings } from "./Findings";
import { Encoding, Matching } from "./Matching";

type Report = { outcome: ImportOutcome; refused: RefusedRows; layout: FileLayout; digest: string | null };

type Props<R> = {
  /** What is imported. The file and its matchings are kept under it while the person looks elsewhere. */
  name: string;
  layoutOf: (path: string, read: ReadOptions) => Promise<FileLayout>;
  run: (path: string, options: ImportOptions) => Promise<R>;
  /** The counts of a preview or an import. */
  figures: (report: R) => ReactNode;
  /** Offered once the file is in. */
  afterwards?: ReactNode;
  /** A file that was dropped on the window before this form was on it. */
  dropped?: string;
};

const TABLES = ["csv", "xlsx", "tsv", "txt"];

/** Choose a file, match its columns, see what it would do, and only then take it. */
export function FileImport<R extends Report>(props: Props<R>) {
  return (
    <DraftScope value={props.dropped ? null : `import/${props.name}`}>
      <Steps {...props} />
    </DraftScope>
  );
}

function Steps<R extends Report>({ name, layoutOf, run, figures, afterwards, dropped }: Props<R>) {
  const whyNot = barred(useSession(), "import");
  const [path, changePath] = useDraft("path", dropped ?? "");
  const [read, changeRead] = useDraft<ReadOptions>("read", {});
  const setRead = (chosen: ReadOptions) => changeRead(() => chosen);
  const [report, setReport] = useState<R>();
  const [takeGoodRows, setTakeGoodRows] = useState(false);
  // A preview reads the whole file, and so may find words that the look at its start has not.
  const [laterWords, setLaterWords] = useState<FileWord[]>([]);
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
    changePath(() => chosen);
    setRead({});
    setReport(undefined);
    setLaterWords([]);
  };
  // While the form is shown, its field takes the file.
  useHostEvent(events.filesDropped, ([next]) => next && report && choose(next));
  const previewed = (preview: R) => {
    setReport(preview);
    setLaterWords(preview.layout.words);
    setTakeGoodRows(false);
  };
  const back = () => {
    setReport(undefined);
    void layout.refetch();
  };
  const fault = layout.error && !layout.isFetching ? problemOf(layout.error) : undefined;

  if (!report) {
    const reading = (
      <div aria-busy={layout.isFetching} className="flex flex-col gap-3">
        {fault?.kind === "refused" && <ProblemNotice thrown={fault} />}
        {layout.data && !fault ? (
          <Matching layout={withWords(layout.data, laterWords)} value={read} onChange={setRead} />
        ) : (
          fault?.kind === "refused" && (
            <div className="grid grid-cols-4 items-end gap-3">
              {(fault.code === "NotUtf8" || read.encoding) && <Encoding value={read} onChange={setRead} />}
              {Object.keys(read).length > 0 && <Button onPress={() => setRead({})}>Undo my choices</Button>}
            </div>
          )
        )}
      </div>
    );
    return (
      <Form
        key="preview"
        verb="Preview"
        whyNot={whyNot}
        submit={() => run(path, { read, dryRun: true })}
        done={previewed}
        working={<Progress label="Checking each row…" />}
        below={reading}
      >
        <PathField
          label="File"
          required
          hint="CSV or xlsx. A preview changes nothing."
          wanted={{ kind: "file", extensions: TABLES }}
          value={path}
          onChange={choose}
        />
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
      submit={(answered) => run(path, { read, takeGoodRows, confirms: report.digest, answered })}
      done={(imported) => {
        forgetDrafts(`import/${name}`);
        setReport(imported);
      }}
      beside={<Button onPress={back}>Back</Button>}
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

function withWords(layout: FileLayout, later: FileWord[]): FileLayout {
  const isNew = ({ column, word }: FileWord) =>
    layout.headings.some((heading) => heading.column === column) &&
    !layout.words.some((known) => known.column === column && known.word === word);
  return { ...layout, words: [...layout.words, ...later.filter(isNew)] };
}

function Unread({ layout }: { layout: FileLayout }) {
  const { headings, absent, words, skippedLines, listsChanges } = layout;
  const ignored = headings.filter(({ column }) => !column).map(({ header }) => header);
  const notes: [string, (string | number)[]][] = [
    ["Headers ignored", ignored],
    [
      "Matched as in an earlier import",
      headings.flatMap(({ header, column, remembered }) =>
        remembered && column ? `${header} as ${column}` : [],
      ),
    ],
    ["Words read", words.flatMap(({ word, means }) => (means ? `“${word}” as ${means}` : []))],
    ["Columns not in the file", listsChanges ? [] : absent],
    ["Lines skipped as titles, totals or remarks", skippedLines],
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
  return (
    rows > 0 && (
      <Findings
        bad
        label="Refused rows"
        columns={[["Line", "4rem"], ["Column", "10rem"], ["Why it is refused"]]}
        rows={faults.map(({ line, column, cause }) => [line, column, sentence(cause)])}
        unlisted={rows - new Set(faults.map(({ line }) => line)).size}
      />
    )
  );
}
