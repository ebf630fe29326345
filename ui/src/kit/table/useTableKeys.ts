import { useShortcuts } from "@/lib/shortcuts";
import { ALL, type Rows } from "./useRows";

const PAGE_ROWS = 15;

/** Ticks or clears the rows from one index to another, both included. */
export function tick<Row>(rows: Rows<Row>, from: number, to: number, on: boolean): void {
  const { allBut } = rows.selection;
  const ids = new Set(rows.selection.ids);
  for (const row of rows.all.slice(Math.min(from, to), Math.max(from, to) + 1)) {
    if (row === rows.gone) continue;
    if (on === allBut) ids.delete(rows.idOf(row));
    else ids.add(rows.idOf(row));
  }
  rows.select({ ids, allBut });
}

export function useTableKeys<Row>(rows: Rows<Row>, selectable: boolean, open?: (row: Row) => void): void {
  const { index, current } = rows;
  const within = (to: number) => Math.max(0, Math.min(to, rows.all.length - 1));
  const move = (by: number) => () => rows.moveTo(within(index + by));
  const extend = (by: number) => () => {
    tick(rows, index, within(index + by), true);
    move(by)();
  };
  const keys = [
    { keys: ["j", "ArrowDown"], label: "Next row", run: move(1) },
    { keys: ["k", "ArrowUp"], label: "Previous row", run: move(-1) },
    { keys: ["PageDown"], label: "A page down", run: move(PAGE_ROWS) },
    { keys: ["PageUp"], label: "A page up", run: move(-PAGE_ROWS) },
    { keys: ["Home"], label: "First row", run: move(-index) },
    open && { keys: ["Enter"], label: "Open", run: () => current && open(current) },
    selectable && {
      keys: ["x"],
      label: "Select",
      run: () => current && tick(rows, index, index, !rows.isTicked(current)),
    },
    selectable && { keys: ["Shift+j", "Shift+ArrowDown"], label: "Extend down", run: extend(1) },
    selectable && { keys: ["Shift+k", "Shift+ArrowUp"], label: "Extend up", run: extend(-1) },
    selectable && {
      keys: ["Ctrl+a"],
      label: "Select all matching",
      run: () => current && rows.select(ALL),
    },
    rows.selecting && { keys: ["Escape"], label: "Clear the selection", run: () => rows.select() },
  ];
  useShortcuts(
    "Table",
    keys.map((key) => key && { ...key, keyOnly: true }),
  );
}
