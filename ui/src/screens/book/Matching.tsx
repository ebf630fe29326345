import type { DateOrder, DecimalMark, FileHeading, FileLayout, FileWord, ReadOptions } from "@/bindings";
import { type Bound, Select } from "@/kit/Field";
import { Notice } from "@/kit/Notice";
import { sentence } from "@/lib/format";

const DATE_ORDERS = [
  ["", "As the file shows"],
  ["day-first", "Day first: 31/01/2027"],
  ["month-first", "Month first: 01/31/2027"],
] as const;

const DECIMAL_MARKS = [
  ["", "As the file shows"],
  ["point", "Point: 1,234.50"],
  ["comma", "Comma: 1.234,50"],
] as const;

const ENCODINGS = [
  ["", "UTF-8"],
  ["windows-1252", "Windows, Western European"],
  ["windows-1250", "Windows, Central European"],
  ["windows-1253", "Windows, Greek"],
  ["windows-1257", "Windows, Baltic"],
  ["windows-1251", "Windows, Cyrillic"],
  ["macintosh", "Macintosh"],
] as const;

/** A list shows its first option when nothing is chosen, and picking that one would then change nothing. */
const UNDECIDED = "?";
const WORDS_OFFERED_MAX = 24;

type Props = { layout: FileLayout } & Bound<ReadOptions>;

/** Which header is which column, and how to read what the file alone leaves in doubt. */
export function Matching(props: Props) {
  const { layout, value: read, onChange } = props;
  return (
    <div className="flex flex-col gap-3">
      {layout.question && <Notice tone="warn">{sentence(layout.question)}</Notice>}
      <div className="grid grid-cols-4 gap-3">
        {layout.headings.map((heading) => (
          <Header key={heading.header} heading={heading} {...props} />
        ))}
        {layout.words.slice(0, WORDS_OFFERED_MAX).map((word) => (
          <Word key={`${word.column} ${word.word}`} word={word} value={read} onChange={onChange} />
        ))}
      </div>
      <Reading {...props} />
    </div>
  );
}

function Header({ heading, layout, value: read, onChange }: Props & { heading: FileHeading }) {
  const { headings, missing, absent } = layout;
  const { header, remembered, suspects, samples } = heading;
  // A choice shows at once, and does not spring back while the file is read again.
  const chosenColumn = read.columns?.[header];
  const column = chosenColumn === undefined ? heading.column : chosenColumn;
  const columns = [...new Set([...missing, ...headings.flatMap((other) => other.column ?? []), ...absent])];
  const undecided = !column && chosenColumn !== null && (!remembered || suspects.length > 0);
  const match = (chosen: string) => {
    const freed = headings.filter((other) => other.column === chosen).map((other) => [other.header, null]);
    const said = { ...read.columns, ...Object.fromEntries(freed), [header]: chosen || null };
    if (chosen !== UNDECIDED) onChange({ ...read, columns: said });
  };
  return (
    <Select
      label={header}
      options={[
        ...(undecided ? [[UNDECIDED, "Not matched"] as const] : []),
        ["", "Ignore"],
        ...columns.map((name) => [name, name] as const),
      ]}
      value={undecided ? UNDECIDED : (column ?? "")}
      onChange={match}
      hint={
        <>
          <span className="block truncate">{samples.join(" · ") || "Empty"}</span>
          {suspects.length > 0 && <span className="block text-warn">May hold {suspects.join(" or ")}</span>}
          {remembered && <span className="block">As in an earlier import</span>}
        </>
      }
    />
  );
}

function Word({ word: { column, word, means, choices }, ...read }: { word: FileWord } & Bound<ReadOptions>) {
  const said = read.value.words;
  const value = said?.[column]?.[word] ?? means;
  return (
    <Select
      label={`“${word}” in ${column}`}
      options={[
        ...(value ? [] : [[UNDECIDED, "Not known"] as const]),
        ...choices.map((choice) => [choice, choice] as const),
      ]}
      value={value ?? UNDECIDED}
      onChange={(chosen) =>
        read.onChange({ ...read.value, words: { ...said, [column]: { ...said?.[column], [word]: chosen } } })
      }
    />
  );
}

/** Another sheet, header line or encoding gives other headers, so what was said of the old ones is dropped. */
function Reading({ layout, value: read, onChange }: Props) {
  const { sheet, sheets, headerLine, firstLines } = layout;
  return (
    <div className="grid grid-cols-4 gap-3 border-t pt-3">
      {sheets.length > 1 && (
        <Select
          label="Sheet"
          options={[
            ...(sheet ? [] : [["", "Choose one"] as const]),
            ...sheets.map((it) => [it, it] as const),
          ]}
          value={sheet ?? ""}
          onChange={(chosen) =>
            onChange({ ...read, sheet: chosen, ...(sheet ? { columns: {}, headerLine: null } : {}) })
          }
        />
      )}
      {sheets.length === 0 && <Encoding value={read} onChange={onChange} />}
      <Select
        label="Header line"
        options={[
          ["", read.headerLine ? "As the file shows" : `As the file shows: line ${headerLine}`],
          ...firstLines.map(([line, text]) => [String(line), `${line}: ${text}`] as const),
        ]}
        value={String(read.headerLine ?? "")}
        onChange={(line) => {
          const columns = Number(line) === headerLine ? read.columns : {};
          onChange({ ...read, columns, headerLine: Number(line) || null });
        }}
      />
      <Select<DateOrder | "">
        label="Dates"
        options={DATE_ORDERS}
        value={read.dateOrder ?? ""}
        onChange={(order) => onChange({ ...read, dateOrder: order || null })}
      />
      <Select<DecimalMark | "">
        label="Decimal mark"
        options={DECIMAL_MARKS}
        value={read.decimalMark ?? ""}
        onChange={(mark) => onChange({ ...read, decimalMark: mark || null })}
      />
    </div>
  );
}

export function Encoding({ value: read, onChange }: Bound<ReadOptions>) {
  return (
    <Select<string>
      label="Encoding"
      options={ENCODINGS}
      value={read.encoding ?? ""}
      onChange={(encoding) => onChange({ ...read, columns: {}, encoding: encoding || null })}
    />
  );
}
