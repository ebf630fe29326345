import {
  infiniteQueryOptions,
  keepPreviousData,
  type QueryKey,
  useInfiniteQuery,
} from "@tanstack/react-query";
import { useEffect, useEffectEvent, useMemo, useState } from "react";
import { actions, queries } from "@/lib/api";
import { useCursor } from "./useCursor";

/** Reading every page again on each change would cost too much for someone who has scrolled far. */
const LIVE_PAGES_MAX = 4;

type Source<Row, Cursor> = {
  /** Names the filter and the sort. A new key starts at the top, with nothing selected. */
  key: QueryKey;
  page: (after: Cursor | null) => Promise<{ rows: Row[]; next: Cursor | null }>;
  idOf: (row: Row) => string;
  /** The rows are as of a moment past, so they are never read again. */
  settled?: boolean;
};

/** The rows with these ids or, with `allBut`, every other row that the filter matches, loaded or not. */
export type Selection = { ids: ReadonlySet<string>; allBut: boolean };

const NONE: Selection = { ids: new Set(), allBut: false };
export const ALL: Selection = { ...NONE, allBut: true };

export type Rows<Row> = ReturnType<typeof useRows<Row, unknown>>;

function pagesOf<Row, Cursor>({ key, page }: Source<Row, Cursor>) {
  return infiniteQueryOptions({
    queryKey: key,
    queryFn: ({ pageParam }) => page(pageParam as Cursor | null),
    initialPageParam: null as Cursor | null,
    getNextPageParam: (last) => last.next,
  });
}

/** Asks for the first page of a table that is about to be shown, unless it has been read before. */
export function readAhead<Row, Cursor>(source: Source<Row, Cursor>): void {
  // The table asks again, and shows what goes wrong then.
  queries.infiniteQuery({ ...pagesOf(source), staleTime: "static" }).catch(() => {});
}

/**
 * Pages from the core, the row under the cursor, and the selection. Rows hold still while any is selected. With
 * `stays`, the row under the cursor is there until the person moves on, even if it has left the list.
 */
export function useRows<Row, Cursor>(source: Source<Row, Cursor>, stays = false) {
  const { key, idOf, settled } = source;
  const view = JSON.stringify(key);
  const [ticked, setTicked] = useState({ view, selection: NONE });
  const selection = ticked.view === view ? ticked.selection : NONE;
  const selecting = selection.allBut || selection.ids.size > 0;

  const query = useInfiniteQuery({
    ...pagesOf(source),
    placeholderData: keepPreviousData,
    // A change that was announced while the rows were being read ahead has not marked them stale.
    ...(settled ? { staleTime: "static" as const } : { refetchOnMount: "always" as const }),
    enabled: ({ state }) => !selecting && (state.data?.pages.length ?? 0) <= LIVE_PAGES_MAX,
  });
  const pages = query.data?.pages;
  const rows = useMemo(() => pages?.flatMap((loaded) => loaded.rows) ?? [], [pages]);
  const held = selecting || (pages?.length ?? 0) > LIVE_PAGES_MAX;

  const catchUp = useEffectEvent((done: number) => done > 0 && held && void query.refetch());
  const done = actions.use();
  useEffect(() => void catchUp(done), [done]);

  // Cached rows that are being refetched are too old for the cursor to pin.
  const readAt = query.isFetching && !query.isFetchedAfterMount ? undefined : query.dataUpdatedAt;
  const cursor = useCursor({ view, rows, idOf, placeholder: query.isPlaceholderData, readAt, stays });
  const isTicked = (row: Row) => row !== cursor.gone && selection.ids.has(idOf(row)) !== selection.allBut;

  return {
    ...cursor,
    view,
    idOf,
    selection,
    selecting,
    isTicked,
    /** Of the rows that are loaded. */
    selected: selecting ? rows.filter(isTicked) : [],
    select: (next: Selection = NONE) => setTicked({ view, selection: next }),
    held,
    error: query.error,
    loading: query.isPending || query.isPlaceholderData,
    hasMore: query.hasNextPage,
    fetching: query.isFetching,
    loadMore: query.fetchNextPage,
  };
}
