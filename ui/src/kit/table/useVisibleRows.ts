import { useVirtualizer } from "@tanstack/react-virtual";
import { useCallback, useEffect, useRef } from "react";
import type { Rows } from "./useRows";

export const ROW_PX = 32;
export const HEADING_PX = 30;
const LOAD_AHEAD_ROWS = 40;

/** The rows that are in view. It keeps the cursor among them, and loads more before the end is reached. */
export function useVisibleRows<Row>(rows: Rows<Row>, groupOf?: (row: Row) => string) {
  const scroller = useRef<HTMLDivElement>(null);
  const { all, idOf } = rows;
  const opensGroup = (at: number) =>
    !!groupOf && (at === 0 || groupOf(all[at] as Row) !== groupOf(all[at - 1] as Row));
  // A new function makes the virtualizer ask for the heights again.
  const getItemKey = useCallback(
    (at: number) => `${!!groupOf} ${idOf(all[at] as Row)}`,
    [all, idOf, groupOf],
  );
  const virtual = useVirtualizer({
    getItemKey,
    count: rows.all.length,
    getScrollElement: () => scroller.current,
    estimateSize: (at) => ROW_PX + (opensGroup(at) ? HEADING_PX : 0),
    overscan: 6,
    scrollMargin: ROW_PX,
    scrollPaddingStart: ROW_PX,
  });
  const items = virtual.getVirtualItems();
  const { index, hasMore, fetching, loadMore, error } = rows;
  const nearEnd = (items.at(-1)?.index ?? 0) >= rows.all.length - LOAD_AHEAD_ROWS;

  useEffect(() => {
    if (nearEnd && hasMore && !fetching && !error) void loadMore();
  }, [nearEnd, hasMore, fetching, error, loadMore]);
  useEffect(() => {
    if (index >= 0) virtual.scrollToIndex(index);
  }, [index, rows.view, virtual]);

  return { scroller, items, height: virtual.getTotalSize(), opensGroup };
}
