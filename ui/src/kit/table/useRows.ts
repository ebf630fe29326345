import {
  infiniteQueryOptions,
  keepPreviousData,
  type QueryKey,
  useInfiniteQuery,
} from "@tanstack/react-query";
import { useEffect, useEffectEvent, useMemo, useState } from "react";
import { actions, queries } from "@/lib/api";
import { useKept } from "@/lib/route";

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

/** Either the rows that were ticked, or everything that the filter matches, loaded or not. */
export type Selection = ReadonlySet<string> | "all";

const NONE: Selection = new Set();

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

/** Pages from the core, the row under the cursor, and the selection. Rows hold still while any is selected. */
export function useRows<Row, Cursor>(source: Source<Row, Cursor>) {
  const { key, idOf, settled } = source;
  const view = JSON.stringify(key);
  const [ticked, setTicked] = useState({ view, selection: NONE });
  const [place, setPlace] = useKept("place", { view, id: "", index: 0, moves: 0 });
  const selection = ticked.view === view ? ticked.selection : NONE;
  const selecting = selection === "all" || selection.size > 0;

  const query = useInfiniteQuery({
    ...pagesOf(source),
    placeholderData: keepPreviousData,
    // A change that was announced while the rows were being read ahead has not marked them stale.
    ...(settled ? { staleTime: "static" as const } : { refetchOnMount: "always" as const }),
    enabled: ({ state }) => !selecting && (state.data?.pages.length ?? 0) <= LIVE_PAGES_MAX,
  });
  const pages = query.data?.pages;
  const all = useMemo(() => pages?.flatMap((loaded) => loaded.rows) ?? [], [pages]);
  const held = selecting || (pages?.length ?? 0) > LIVE_PAGES_MAX;

  const catchUp = useEffectEvent((done: number) => done > 0 && held && void query.refetch());
  const done = actions.use();
  useEffect(() => void catchUp(done), [done]);

  // When the row under the cursor leaves the list, the one that moves up takes its place.
  const found = place.view === view ? all.findIndex((row) => idOf(row) === place.id) : 0;
  const index = Math.min(found >= 0 ? found : Math.max(place.index, 0), all.length - 1);

  const current = all[index];
  const id = current && !query.isPlaceholderData ? idOf(current) : undefined;
  useEffect(() => {
    const strayed = place.id !== id || place.index !== index || place.view !== view;
    if (id !== undefined && strayed) setPlace({ ...place, view, id, index });
  });

  return {
    view,
    all,
    idOf,
    index,
    current,
    /** How often the person has moved the cursor. */
    moves: place.moves,
    moveTo: (to: number) => {
      const row = all[to];
      if (row) setPlace({ view, id: idOf(row), index: to, moves: place.moves + 1 });
    },
    selection,
    selecting,
    selected: selection === "all" ? all : selecting ? all.filter((row) => selection.has(idOf(row))) : [],
    select: (next: Selection = NONE) => setTicked({ view, selection: next }),
    held,
    error: query.error,
    loading: query.isPending || query.isPlaceholderData,
    hasMore: query.hasNextPage,
    fetching: query.isFetching,
    loadMore: query.fetchNextPage,
  };
}
