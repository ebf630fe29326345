import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { Download } from "lucide-react";
import type { ReactNode } from "react";
import { commands, type Filter, type RowView } from "@/bindings";
import { Button, Link } from "@/kit/Button";
import { openDialog } from "@/kit/Dialog";
import { Checkbox } from "@/kit/Field";
import { Page, Toolbar } from "@/kit/Page";
import { Table } from "@/kit/table/Table";
import { TableFooter } from "@/kit/table/TableFooter";
import { count, plural, totals } from "@/lib/format";
import { useKept } from "@/lib/route";
import { useSession } from "@/lib/session";
import { useShortcuts } from "@/lib/shortcuts";
import { BulkButtons } from "./BulkButtons";
import { type ColumnName, columnsAt, ORDERS, sortOf } from "./columns";
import { Export } from "./Export";
import { type FacetName, Facets } from "./Facets";
import { type Scopes, ScopeTabs, same, tidy } from "./Filters";
import { Nothing } from "./Nothing";
import { LastFinished, Left, Pane } from "./Pane";
import { SavedViews } from "./SavedViews";
import { firstView, useListRows } from "./source";
import { usePane } from "./usePane";

type Props = {
  title: string;
  /** The filter of the screen as a lane opens it, and the one it was opened with. */
  base: Filter;
  filter?: Filter;
  /** The case desk: rows are grouped by cause, and the one under the cursor is always open. */
  desk?: boolean;
  /** What its rows are called, where they are neither cases nor just rows. */
  noun?: string;
  scopes: Scopes;
  facets: FacetName[];
  columns: (shape: { narrow: boolean; grouped: boolean }) => ColumnName[];
  clear: string;
  buttons?: ReactNode;
};

/** Any list: filters above, the table in the middle, the row under the cursor on the right. */
export function Workbench({ title, base, desk = false, ...props }: Props) {
  const { now } = useSession();
  const [view, setView] = useKept("view", firstView(props.filter ?? base, desk));
  const { filter, grouped } = view;
  const [opened, setOpened] = useKept("opened", desk);
  const rows = useListRows(view, opened);
  const matching = useQuery({
    queryKey: ["tally", filter],
    queryFn: () => commands.tally(filter),
    placeholderData: keepPreviousData,
  }).data;
  const pane = usePane(rows, opened, () => setOpened(true), desk ? undefined : () => setOpened(false));
  const setFilter = (next: Filter) => setView({ ...view, filter: tidy(next) });
  const reset = same(filter, base) ? undefined : () => setFilter(base);
  const exportRows = () => openDialog(<Export title={title} view={view} />);
  useShortcuts("This list", [{ label: "Export these rows…", run: exportRows }]);

  const all = columnsAt(now);
  const actions = (
    <>
      <SavedViews screen={title} view={view} onChange={setView} />
      <Button icon={Download} onPress={exportRows}>
        Export
      </Button>
      {props.buttons}
    </>
  );
  const summary =
    matching &&
    `${plural(matching.count, props.noun ?? (desk ? "case" : "row"))}${matching.totals.length ? ` · ${totals(matching.totals)}` : ""}`;
  return (
    <Page fills title={title} summary={summary} actions={actions}>
      <Toolbar>
        <ScopeTabs scopes={props.scopes} filter={filter} onChange={setFilter} />
        <Facets names={props.facets} filter={filter} onChange={setFilter} />
        {reset && <Link onPress={reset}>Reset</Link>}
        <span className="grow" />
        {desk && (
          <Checkbox
            label="Group by cause"
            value={grouped}
            onChange={(on) => setView({ ...view, grouped: on })}
          />
        )}
      </Toolbar>
      <div className="flex min-h-0 flex-1">
        <div className="flex min-w-0 flex-1 flex-col">
          <Table
            label={title}
            rows={rows}
            columns={props.columns({ narrow: !!pane.subject, grouped }).map((name) => all[name])}
            order={ORDERS[view.sort]}
            onOrder={(order) => setView({ ...view, sort: sortOf(order) })}
            onOpen={pane.open}
            previews={!!pane.subject}
            selectable
            groupOf={grouped ? causeOf : undefined}
            heading={(row) => <CauseHeading row={row} filter={filter} />}
            empty={<Nothing clear={props.clear} onReset={reset} />}
          />
          <TableFooter
            rows={rows}
            matching={matching?.count}
            summary={
              rows.current &&
              !rows.gone &&
              `Row ${count(rows.index + 1)} of ${count(matching?.count ?? rows.all.length)}`
            }
          >
            <BulkButtons onCases={desk && !base.lists} rows={rows} filter={filter} />
          </TableFooter>
        </div>
        {(pane.subject || (desk && pane.finished)) && (
          <aside
            aria-label="Details"
            className="flex w-[clamp(25rem,39%,34rem)] shrink-0 flex-col justify-end border-l"
          >
            {pane.subject && <Pane {...pane.props} subject={pane.subject} />}
            {pane.subject && rows.gone && <Left subject={pane.subject} onNext={pane.moveOn} />}
            {pane.finished && <LastFinished subject={pane.finished} />}
          </aside>
        )}
      </div>
    </Page>
  );
}

function causeOf(row: RowView): string {
  return row.reason ?? "";
}

function CauseHeading({ row, filter }: { row: RowView; filter: Filter }): ReactNode {
  const { data } = useQuery({ queryKey: ["causes", filter], queryFn: () => commands.causes(filter) });
  const group = data?.find(({ cause }) => cause.code === row.reason)?.rows;
  return (
    <>
      <span className="truncate font-semibold">{row.cause?.title}</span>
      <span className="whitespace-nowrap text-soft tabular-nums">
        {group && count(group.count)}
        {!!group?.totals.length && ` · ${totals(group.totals)}`}
      </span>
    </>
  );
}
