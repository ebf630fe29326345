import { type ReactNode, useState } from "react";
import { Link } from "@/kit/Button";
import { count } from "@/lib/format";

const ROWS_AT_ONCE = 200;

type Props = {
  label: string;
  /** Each title, with its width where that is fixed. */
  columns: [title: string, width?: string][];
  rows: ReactNode[][];
  /** How many more there are than the core lists. */
  unlisted: number;
  bad?: boolean;
};

/** A short, scrolling table of what an import has found. */
export function Findings({ label, columns, rows, unlisted, bad }: Props) {
  const [shown, setShown] = useState(ROWS_AT_ONCE);
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it.
    <div tabIndex={0} className="max-h-56 overflow-y-auto rounded-md border">
      <table aria-label={label} className="w-full text-left [&_:is(td,th)]:px-3 [&_:is(td,th)]:py-1.5">
        <thead className={`sticky top-0 text-xs ${bad ? "bg-bad-wash text-bad" : "bg-side text-soft"}`}>
          <tr>
            {columns.map(([title, width]) => (
              <th key={title} style={{ width }}>
                {title}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.slice(0, shown).map((cells, row) => (
            <tr key={row} className="border-t align-top">
              {cells.map((cell, column) => (
                <td key={column} className="wrap-anywhere tabular-nums">
                  {cell}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
      {(shown < rows.length || unlisted > 0) && (
        <p className="border-t px-3 py-1.5 text-soft">
          {shown < rows.length ? (
            <Link onPress={() => setShown(shown * 2)}>Show more</Link>
          ) : (
            `and ${count(unlisted)} more`
          )}
        </p>
      )}
    </div>
  );
}
