import { useEffect, useMemo } from "react";
import { useKept } from "@/lib/route";

type Loaded<Row> = {
  view: string;
  rows: Row[];
  idOf: (row: Row) => string;
  /** The rows are still those of the view before. */
  placeholder: boolean;
  /** When they were read, or nothing while they are being read again. */
  readAt: number | undefined;
  /** Whether the row under the cursor stays when it leaves the list. Otherwise the one that moves up takes its place. */
  stays: boolean;
};

type Place<Row> = {
  view: string;
  id: string;
  index: number;
  moves: number;
  /** The row as it was last read. */
  row?: Row;
  /** The `readAt` at which the cursor was released, so that its row may leave with the next refresh. */
  looseAt?: number;
};

/** The row under the cursor, and the rows around it. */
export function useCursor<Row>({ view, rows, idOf, placeholder, readAt, stays }: Loaded<Row>) {
  const [place, setPlace] = useKept<Place<Row>>("place", { view, id: "", index: 0, moves: 0 });
  const here = place.view === view;
  const found = here ? rows.findIndex((row) => idOf(row) === place.id) : 0;
  const gone = stays && found < 0 && !placeholder ? place.row : undefined;
  const all = useMemo(() => (gone ? rows.toSpliced(place.index, 0, gone) : rows), [rows, gone, place.index]);
  const index = Math.min(found >= 0 ? found : Math.max(place.index, 0), all.length - 1);
  const current = all[index];

  useEffect(() => {
    if (current === undefined || placeholder) return;
    const id = idOf(current);
    const same = here && place.id === id;
    const loose = same && place.looseAt !== undefined && (readAt ?? place.looseAt) === place.looseAt;
    const row = readAt !== undefined && !loose ? current : same ? place.row : undefined;
    if (!same || place.index !== index || place.row !== row)
      setPlace({ view, id, index, row, moves: place.moves, looseAt: loose ? place.looseAt : undefined });
  });

  const moveTo = (to: number) => {
    const row = all[to];
    if (row) setPlace({ view, id: idOf(row), index: to, row, moves: place.moves + 1 });
  };
  const letGo = () => setPlace({ ...place, row: undefined, looseAt: readAt ?? 0 });
  return {
    all,
    index,
    current,
    /** The row under the cursor, if it has left the list. */
    gone,
    /** How often the person has moved the cursor. */
    moves: place.moves,
    moveTo,
    /** After the person's own act, the row under the cursor may leave with the next reading. */
    letGo,
    moveOn: () => (all.length > 1 ? moveTo(index + 1 < all.length ? index + 1 : index - 1) : letGo()),
  };
}
