import type { DateOrder, DecimalMark, FileLayout, ReadOptions } from "@/bindings";
import { type Bound, Select } from "@/kit/Field";
import { Notice } from "@/kit/Notice";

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

/** Which header is which column, and how to read what the file alone leaves in doubt. */
export function Matching({ layout, value: read, onChange }: { layout: FileLayout } & Bound<ReadOptions>) {
  const { headings, missing, absent, sheets } = layout;
  const columns = [...new Set([...missing, ...headings.flatMap(({ column }) => column ?? []), ...absent])];
  const match = (header: string, column: string) => {
    const freed = headings.filter((other) => other.column === column).map((other) => [other.header, null]);
    onChange({
      ...read,
      columns: { ...read.columns, ...Object.fromEntries(freed), [header]: column || null },
    });
  };
  return (
    <div className="flex flex-col gap-3">
      {missing.length > 0 && <Notice tone="warn">Say which header holds {missing.join(", ")}.</Notice>}
      <div className="grid grid-cols-4 gap-3">
        {headings.map(({ header, column, samples }, place) => (
          <Select
            key={place}
            label={header || "No header"}
            options={[["", "Ignore"], ...columns.map((name) => [name, name] as const)]}
            value={column ?? ""}
            onChange={(chosen) => match(header, chosen)}
            hint={<span className="block truncate">{samples.join(" · ") || "Empty"}</span>}
          />
        ))}
      </div>
      <div className="grid grid-cols-4 gap-3 border-t pt-3">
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
        {sheets.length > 1 && (
          <Select
            label="Sheet"
            options={sheets.map((name) => [name, name])}
            value={layout.sheet ?? ""}
            onChange={(sheet) => onChange({ sheet })}
          />
        )}
      </div>
    </div>
  );
}
