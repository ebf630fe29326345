import type { ReactNode } from "react";
import { count } from "@/lib/format";
import { type Column, Table } from "./Table";
import { TableFooter } from "./TableFooter";
import type { Rows } from "./useRows";

type Props<Row> = {
  label: string;
  rows: Rows<Row>;
  columns: Column<Row>[];
  empty: ReactNode;
  onOpen?: (row: Row) => void;
  /** Shown beside the table, for the row under the cursor. */
  details?: (row: Row) => ReactNode;
};

/** A record that is read from top to bottom, with nothing to select. */
export function Ledger<Row>({ details, ...table }: Props<Row>) {
  const { rows } = table;
  const { current, index, all, hasMore, error } = rows;
  return (
    <div className="flex min-h-0 flex-1">
      <div className="flex min-w-0 flex-1 flex-col">
        <Table {...table} previews={!!details} />
        <TableFooter
          rows={rows}
          matching={undefined}
          opens={!!table.onOpen}
          summary={current && `Row ${count(index + 1)} of ${count(all.length)}${hasMore ? " or more" : ""}`}
        />
      </div>
      {details && current && !error && (
        <aside
          key={rows.idOf(current)}
          aria-label="Details"
          // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it.
          tabIndex={0}
          className="flex w-[clamp(24rem,36%,32rem)] shrink-0 flex-col gap-4 overflow-y-auto border-l px-5 py-4 -outline-offset-2"
        >
          {details(current)}
        </aside>
      )}
    </div>
  );
}
