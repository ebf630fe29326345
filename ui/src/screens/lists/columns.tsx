import type { RowView, Sort } from "@/bindings";
import { Status } from "@/kit/Badge";
import type { Column, Order } from "@/kit/table/Table";
import { day, money, relative, span } from "@/lib/format";
import { amountOf, kindOf, nameOf, STATES } from "./words";

type SortBy = "deadline" | "amount";

export const ORDERS: Record<Sort, Order<SortBy>> = {
  earliest_deadline: { sort: "deadline", descending: false },
  latest_deadline: { sort: "deadline", descending: true },
  smallest_amount: { sort: "amount", descending: false },
  largest_amount: { sort: "amount", descending: true },
};

export function sortOf({ sort, descending }: Order<SortBy>): Sort {
  if (sort === "deadline") return descending ? "latest_deadline" : "earliest_deadline";
  return descending ? "largest_amount" : "smallest_amount";
}

const soft = (text: string | null | undefined) => <span className="text-soft">{text}</span>;

function Deadline({ row: { lateAt, overdue }, now }: { row: RowView; now: string }) {
  return (
    lateAt &&
    (overdue ? <span className="text-bad">{span(lateAt, now)} late</span> : soft(relative(lateAt, now)))
  );
}

export function columnsAt(now: string) {
  return {
    holder: { title: "Holder", width: "minmax(7.5rem, 3fr)", cell: (row) => nameOf(row) },
    id: { title: "Id", width: "minmax(0, 6rem)", cell: (row) => soft(row.subject.replace(/^.*?:/, "")) },
    name: { title: "Name", width: "minmax(7.5rem, 3fr)", cell: (row) => nameOf(row) },
    payer: { title: "From", width: "minmax(7.5rem, 2fr)", cell: (row) => nameOf(row) },
    text: { title: "Text", width: "minmax(0, 3fr)", cell: (row) => row.about },
    age: {
      title: "Age",
      width: "4.5rem",
      figures: true,
      sort: "deadline",
      cell: ({ dueAt, overdue }) => (
        <span className={overdue ? "text-bad" : "text-soft"}>{dueAt < now ? span(dueAt, now) : "new"}</span>
      ),
    },
    about: { title: "About", width: "minmax(0, 3fr)", cell: (row) => row.about },
    policy: { title: "Policy", width: "4.5rem", whole: (row) => row.policy, cell: (row) => soft(row.policy) },
    kind: { title: "Kind", width: "minmax(0, 6rem)", cell: (row) => soft(kindOf(row)) },
    assignee: { title: "With", width: "minmax(0, 1.3fr)", cell: (row) => row.assignee },
    cause: { title: "Cause", width: "minmax(0, 4fr)", cell: (row) => row.cause?.title },
    due: { title: "Due", width: "5.75rem", cell: (row) => soft(day(row.dueAt)) },
    next: {
      title: "Next step",
      width: "5rem",
      cell: ({ nextAt }) => soft(nextAt && (nextAt > now ? relative(nextAt, now) : "now")),
    },
    state: {
      title: "State",
      width: "minmax(0, 8.25rem)",
      cell: ({ state }) => <Status tone={STATES[state][1]}>{STATES[state][0]}</Status>,
    },
    amount: {
      title: "Amount",
      width: "5.5rem",
      figures: true,
      sort: "amount",
      cell: (row) => row.amountCents !== 0 && money(amountOf(row)),
    },
    deadline: {
      title: "Deadline",
      width: "5.75rem",
      figures: true,
      sort: "deadline",
      cell: (row) => <Deadline row={row} now={now} />,
    },
  } satisfies Record<string, Column<RowView, SortBy>>;
}

export type ColumnName = keyof ReturnType<typeof columnsAt>;
