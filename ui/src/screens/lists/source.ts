import { useRef } from "react";
import { type Cursor, commands, type Figure, type Filter, type RowView, type Sort } from "@/bindings";
import { readAhead, useRows } from "@/kit/table/useRows";
import { go } from "@/lib/route";
import { tidy } from "./Filters";

/** What a person is looking at. It can be saved under a name. */
export type View = { filter: Filter; sort: Sort; grouped: boolean };

/** Every figure leads to its rows. */
export function showRows(filter: Filter): void {
  if (filter.lane === "attention") go({ screen: "cases", filter });
  else if (filter.lists?.[0] === "runs") go({ screen: "runs" });
  else if (filter.lists?.[0] === "bank_files") go({ screen: "bank" });
  else go({ screen: "list", list: filter.lists?.length === 1 ? filter.lists[0] : undefined, filter });
}

/** The causes still to be read, and the place in the first of them. An ungrouped list is one group. */
type Place = { groups: Figure[] | null; after: Cursor | null };

const ROWS_WANTED = 100;

export function firstView(filter: Filter, grouped: boolean): View {
  return { filter: tidy(filter), sort: "earliest_deadline", grouped };
}

export function useListRows(view: View, stays: boolean) {
  return useRows(sourceOf(view, useRef<string[]>([]).current), stays);
}

export function readListAhead(filter: Filter): void {
  readAhead(sourceOf(firstView(filter, false), []));
}

/** Causes keep the `order` in which they were first seen, so that finishing a case moves no other row. */
function sourceOf({ filter, sort, grouped }: View, order: string[]) {
  async function groupsInOrder(): Promise<Figure[]> {
    const groups = await commands.causes(filter);
    const longestLate = groups.toSorted((a, b) =>
      (a.rows.lateSince ?? "9").localeCompare(b.rows.lateSince ?? "9"),
    );
    order.push(...longestLate.map(({ cause }) => cause.code).filter((code) => !order.includes(code)));
    return order.flatMap((code) => groups.filter(({ cause }) => cause.code === code).map(({ rows }) => rows));
  }

  async function page(place: Place | null): Promise<{ rows: RowView[]; next: Place | null }> {
    if (!grouped) {
      const { rows, next } = await commands.page(filter, sort, place?.after ?? null);
      return { rows, next: next && { groups: null, after: next } };
    }
    const groups = place?.groups ?? (await groupsInOrder());
    let before = 0;
    const wanted = groups.filter(({ count }) => {
      before += count;
      return before - count < ROWS_WANTED;
    });
    const pages = await Promise.all(
      wanted.map((group, at) => commands.page(group.filter, sort, at === 0 ? (place?.after ?? null) : null)),
    );
    const unfinished = pages.findIndex(({ next }) => next);
    const whole = unfinished < 0 ? pages.length : unfinished;
    const rows = pages.slice(0, whole + 1).flatMap((loaded) => loaded.rows);
    return {
      rows,
      next: whole < groups.length ? { groups: groups.slice(whole), after: pages[whole]?.next ?? null } : null,
    };
  }

  return { key: ["rows", filter, sort, grouped], page, idOf };
}

function idOf(row: RowView): string {
  return row.subject;
}
