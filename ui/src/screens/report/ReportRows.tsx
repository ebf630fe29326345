import { SearchX } from "lucide-react";
import { commands, type ReportChoice, type ReportRow } from "@/bindings";
import { Actions } from "@/kit/Actions";
import { openDialog } from "@/kit/Dialog";
import { Empty } from "@/kit/Notice";
import { Page } from "@/kit/Page";
import { Ledger } from "@/kit/table/Ledger";
import type { Column } from "@/kit/table/Table";
import { useRows } from "@/kit/table/useRows";
import { money, month } from "@/lib/format";
import { back, go } from "@/lib/route";
import { placeOf } from "@/screens/cases/Story";
import { SaveTable } from "@/screens/lists/Export";

const COLUMNS: Column<ReportRow>[] = [
  { title: "Holder", width: "minmax(0, 3fr)", cell: (row) => row.holder ?? row.policy },
  { title: "Policy", width: "minmax(0, 2fr)", cell: (row) => row.policy },
  { title: "Line", width: "minmax(9rem, 4fr)", cell: (row) => row.label },
  { title: "Cause", width: "minmax(0, 4fr)", cell: (row) => row.cause },
  { title: "Amount", width: "8rem", figures: true, cell: (row) => row.amount && money(row.amount) },
];

const idOf = (row: ReportRow) => `${row.position ?? row.id}`;

/** The rows behind one figure, as they stood when the report counted them. */
export function ReportRows({ choice, title }: { choice: ReportChoice; title: string }) {
  const rows = useRows({
    key: ["report rows", choice],
    page: (after: string | null) => commands.reportRows(choice, after),
    idOf,
    settled: true,
  });
  const actions = [
    { label: "Export", run: () => openDialog(<ExportRows choice={choice} />) },
    { label: "Back to the report", run: back },
  ];
  const open = (row: ReportRow) => {
    const place = placeOf(row);
    if (place) go(place);
  };
  return (
    <Page
      fills
      title={title}
      summary={`${month(choice.period)}, ${choice.line ? "" : "every line "}as the report counted it`}
      actions={<Actions title="These rows" actions={actions} />}
    >
      <Ledger
        label={title}
        rows={rows}
        columns={COLUMNS}
        onOpen={open}
        empty={<Empty icon={SearchX} title="This figure has no rows" />}
      />
    </Page>
  );
}

export function ExportRows({ choice }: { choice: ReportChoice }) {
  return (
    <SaveTable
      title={`Export rows of ${month(choice.period)}`}
      name={`report-${choice.period}-${choice.line ?? choice.section ?? "rows"}`}
      holds="the rows behind the figures, with names but no accounts"
      save={(path, replace) => commands.exportReportRows(choice, path, replace)}
    />
  );
}
