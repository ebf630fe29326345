import { Pause, X } from "lucide-react";
import type { ReactNode } from "react";
import { count } from "@/lib/format";
import { Button, Keys, Link } from "../Button";
import { ALL, type Rows } from "./useRows";

type Props<Row> = {
  rows: Rows<Row>;
  /** How many rows the filter matches, loaded or not. */
  matching: number | undefined;
  summary: ReactNode;
  /** Enter opens a row. */
  opens?: boolean;
  /** What can be done with the selection. */
  children?: ReactNode;
};

export function TableFooter<Row>({ rows, matching, summary, opens = true, children }: Props<Row>) {
  const { allBut, ids } = rows.selection;
  const chosen = allBut ? (matching ?? rows.all.length) - ids.size : rows.selected.length;
  return (
    <div
      className={`flex min-h-9 shrink-0 flex-wrap items-center gap-x-3 gap-y-1 border-t px-5 py-1 text-xs ${rows.selecting ? "bg-chosen" : ""}`}
    >
      {rows.selecting ? (
        <>
          <span className="font-semibold">
            {allBut && ids.size === 0 ? `All ${count(chosen)} matching` : count(chosen)} selected
          </span>
          {matching !== undefined && chosen < matching && (
            <Link onPress={() => rows.select(ALL)}>Select all {count(matching)} matching</Link>
          )}
          <span className="flex gap-1.5">{children}</span>
          <Button small look="quiet" icon={X} label="Clear the selection" onPress={() => rows.select()} />
        </>
      ) : (
        <span className="text-soft tabular-nums">{summary}</span>
      )}
      <span className="ml-auto flex items-center gap-1.5 text-soft">
        {rows.held ? (
          <>
            <Pause aria-hidden className="size-3" /> Live updates paused
          </>
        ) : (
          <>
            <Keys keys="j k" /> move{" "}
            {opens && (
              <>
                <Keys keys="Enter" /> open
              </>
            )}
          </>
        )}
      </span>
    </div>
  );
}
