import { SearchX } from "lucide-react";
import {
  commands,
  type EntryFilter,
  type ItemFilter,
  type JournalRow,
  type OpenItem,
  type OpenItems,
  type SumRows,
} from "@/bindings";
import { Actions } from "@/kit/Actions";
import { Link } from "@/kit/Button";
import { openDialog } from "@/kit/Dialog";
import { Empty } from "@/kit/Notice";
import { Facts, Page } from "@/kit/Page";
import { Ledger } from "@/kit/table/Ledger";
import type { Column } from "@/kit/table/Table";
import { useRows } from "@/kit/table/useRows";
import { day, money, month } from "@/lib/format";
import { back, go } from "@/lib/route";
import { placeOf } from "@/screens/cases/Story";
import { SaveTable } from "@/screens/lists/Export";
import { ExportJournal } from "./dialogs";

/** Opens the rows that add up to a figure. */
export function showSum(title: string, rows: SumRows, summary = ""): void {
  if (rows.of === "entries") go({ screen: "journal", title, summary, filter: rows.filter });
  else go({ screen: "openItems", title, filter: rows.filter });
}

const NONE = <Empty icon={SearchX} title="This figure has no rows" />;
const BACK = { label: "Back to month end", run: back };

const amountOf = (row: JournalRow) => money({ cents: row.amountCents, currency: row.currency });
const numberOf = (row: JournalRow) => `${row.number}`;

const ENTRY_COLUMNS: Column<JournalRow>[] = [
  { title: "No.", width: "3.5rem", figures: true, cell: numberOf },
  { title: "Date", width: "6rem", cell: (row) => day(row.date) },
  { title: "Policy", width: "minmax(0, 2fr)", cell: (row) => row.policy },
  { title: "For", width: "minmax(0, 5fr)", cell: (row) => row.text },
  { title: "Amount", width: "6rem", figures: true, cell: amountOf },
];

type Props<Filter> = { title: string; filter: Filter };

export function Journal({ title, summary, filter }: Props<EntryFilter> & { summary: string }) {
  const rows = useRows({
    key: ["journal", filter],
    page: (after: number | null) => commands.journal(filter, after),
    idOf: numberOf,
  });
  const actions = [{ label: "Export", run: () => openDialog(<ExportJournal filter={filter} />) }, BACK];
  return (
    <Page fills title={title} summary={summary} actions={<Actions title="These entries" actions={actions} />}>
      <Ledger
        label={title}
        rows={rows}
        columns={ENTRY_COLUMNS}
        empty={NONE}
        onOpen={(row) => row.policy && go({ screen: "policy", id: row.policy })}
        details={(row) => <Entry row={row} />}
      />
    </Page>
  );
}

function Entry({ row }: { row: JournalRow }) {
  const { policy, subject, statement } = row;
  const story = subject && !subject.startsWith("policy:") && placeOf({ subject, id: subject });
  const event = `Event ${row.event}`;
  return (
    <>
      <h2 className="font-semibold text-base">Entry {row.number}</h2>
      <Facts
        facts={[
          ["For", row.text],
          ["Booked on", day(row.date)],
          ["Belongs to", row.belongsOn && `${day(row.belongsOn)}, in a month that was closed`],
          ["Debit", row.debit],
          ["Credit", row.credit],
          ["Amount", amountOf(row)],
          ["Tax of", [row.taxCountry, row.taxProduct].filter(Boolean).join(", ")],
          ["Policy", policy && <Link onPress={() => go({ screen: "policy", id: policy })}>{policy}</Link>],
          ["From", story ? <Link onPress={() => go(story)}>{event}</Link> : event],
          [
            "Shown in",
            statement && (
              <Link onPress={() => go({ screen: "row", subject: statement })}>Bank statement</Link>
            ),
          ],
        ]}
      />
    </>
  );
}

const ITEM_COLUMNS: Column<OpenItem>[] = [
  { title: "Name", width: "minmax(0, 3fr)", cell: (row) => row.name },
  { title: "Policy", width: "minmax(0, 2fr)", cell: (row) => row.policy },
  { title: "Open since", width: "10rem", cell: (row) => (row.since ? day(row.since) : "In no premium") },
  { title: "Amount", width: "8rem", figures: true, cell: (row) => money(row.amount) },
];

const subjectOf = (row: OpenItem) => `${row.subject} ${row.since}`;

export function OpenItemRows({ title, filter }: Props<ItemFilter>) {
  const rows = useRows({
    key: ["open items", filter],
    page: (after: OpenItems["next"]) => commands.openItems(filter, after),
    idOf: subjectOf,
  });
  const exporting = (
    <SaveTable
      title="Export these rows"
      name={`open-${filter.account}-${filter.period}`}
      holds="each row with its id and policy, but no names"
      save={(path, replace) => commands.exportOpenItems(filter, path, replace)}
    />
  );
  const open = (row: OpenItem) => {
    const place = placeOf(row);
    if (place) go(place);
  };
  return (
    <Page
      fills
      title={title}
      summary={`Open at the end of ${month(filter.period)}`}
      actions={
        <Actions title="These rows" actions={[{ label: "Export", run: () => openDialog(exporting) }, BACK]} />
      }
    >
      <Ledger label={title} rows={rows} columns={ITEM_COLUMNS} onOpen={open} empty={NONE} />
    </Page>
  );
}
