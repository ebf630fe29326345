// biome-ignore-all lint/a11y/useSemanticElements: a virtual grid places its rows itself, which a <table> cannot.
// biome-ignore-all lint/a11y/useFocusableInteractive: focus stays on the grid, which names its active row.
// biome-ignore-all lint/a11y/useKeyWithClickEvents: the keys are shortcuts of the whole screen.
import { ArrowDown, ArrowUp } from "lucide-react";
import { Fragment, type MouseEvent, type ReactNode, useId } from "react";
import { Unreadable } from "../Notice";
import type { Rows } from "./useRows";
import { tick, useTableKeys } from "./useTableKeys";
import { HEADING_PX, ROW_PX, useVisibleRows } from "./useVisibleRows";
import { useWidths } from "./useWidths";

export type Column<Row, Sort = never> = {
  title: string;
  /** A CSS grid track, such as `7rem` or `minmax(8rem, 2fr)`. */
  width: string;
  cell: (row: Row) => ReactNode;
  /** Aligned to the right, and never cut off. */
  figures?: boolean;
  /** The text of a cell that is never cut off either, such as an id. */
  whole?: (row: Row) => ReactNode;
  sort?: Sort;
};

export type Order<Sort> = { sort: Sort; descending: boolean };

type Props<Row, Sort> = {
  label: string;
  rows: Rows<Row>;
  columns: Column<Row, Sort>[];
  order?: Order<Sort>;
  onOrder?: (order: Order<Sort>) => void;
  /** Enter opens a row. So does a click, unless the row is shown beside the table as the cursor reaches it. */
  onOpen?: (row: Row) => void;
  previews?: boolean;
  selectable?: boolean;
  /** Rows that follow each other in one group get one heading. */
  groupOf?: (row: Row) => string;
  heading?: (row: Row) => ReactNode;
  empty: ReactNode;
};

export function Table<Row, Sort>(props: Props<Row, Sort>) {
  const { rows, columns, selectable = false, onOpen, groupOf } = props;
  const id = useId();
  const { scroller, items, height, opensGroup } = useVisibleRows(rows, groupOf);
  const { index, hasMore, error } = rows;
  useTableKeys(rows, selectable, onOpen);
  const widths = useWidths(
    columns,
    items.map((item) => rows.all[item.index] as Row),
  );

  if (error) return <Unreadable thrown={error} />;
  if (rows.all.length === 0) return rows.loading ? <div aria-busy className="grow" /> : props.empty;

  const click = (event: MouseEvent, row: Row, at: number) => {
    const onBox = (event.target as HTMLElement).closest("[data-box]");
    if (selectable && event.shiftKey) tick(rows, index, at, true);
    else if (selectable && (onBox || event.ctrlKey || event.metaKey)) tick(rows, at, at, !rows.isTicked(row));
    else if (!props.previews) onOpen?.(row);
    rows.moveTo(at);
  };
  const gridTemplateColumns = [selectable ? "1rem" : "", ...widths].join(" ");

  return (
    <div
      ref={scroller}
      role="grid"
      tabIndex={0}
      aria-label={props.label}
      aria-rowcount={hasMore ? -1 : rows.all.length + 1}
      aria-multiselectable={selectable}
      aria-activedescendant={items.some((item) => item.index === index) ? `${id}-${index}` : undefined}
      className="group min-h-0 flex-1 select-none overflow-auto outline-none"
    >
      <Header {...props} template={gridTemplateColumns} />
      <div role="rowgroup" className="relative" style={{ height }}>
        {items.map(({ index: at, start, end }) => {
          const row = rows.all[at] as Row;
          const ticked = rows.isTicked(row);
          return (
            <Fragment key={rows.idOf(row)}>
              {opensGroup(at) && <GroupHeading top={start - ROW_PX}>{props.heading?.(row)}</GroupHeading>}
              <div
                id={`${id}-${at}`}
                role="row"
                aria-rowindex={at + 2}
                aria-selected={selectable ? ticked : undefined}
                aria-current={at === index}
                onClick={(event) => click(event, row, at)}
                className={`${ROW} absolute inset-x-0 ${row === rows.gone ? "text-soft line-through" : ""} ${at === index || ticked ? "bg-chosen" : "hover:bg-hover"} ${at === index ? "shadow-[inset_2px_0_var(--color-brand)] -outline-offset-1 outline-brand group-focus-visible:outline" : ""}`}
                style={{ gridTemplateColumns, top: end - 2 * ROW_PX }}
              >
                <Cells row={row} columns={columns} ticked={selectable ? ticked : undefined} />
              </div>
            </Fragment>
          );
        })}
      </div>
    </div>
  );
}

const ROW = "grid h-8 items-center gap-x-3 border-b px-5";
const BOX = "size-3.5 accent-brand";

function GroupHeading({ top, children }: { top: number; children: ReactNode }) {
  return (
    <div
      role="row"
      className="absolute inset-x-0 border-b bg-side px-5 text-xs"
      style={{ top, height: HEADING_PX }}
    >
      <div role="rowheader" className="flex h-full items-center gap-2">
        {children}
      </div>
    </div>
  );
}

type CellsProps<Row, Sort> = { row: Row; columns: Column<Row, Sort>[]; ticked: boolean | undefined };

function Cells<Row, Sort>({ row, columns, ticked }: CellsProps<Row, Sort>) {
  return (
    <>
      {ticked !== undefined && (
        <div role="gridcell" data-box className="-mx-2 flex h-full items-center px-2">
          <input
            type="checkbox"
            readOnly
            tabIndex={-1}
            aria-label="Select"
            checked={ticked}
            className={BOX}
          />
        </div>
      )}
      {columns.map(({ title, cell, figures }) => {
        const content = cell(row);
        return (
          <div
            key={title}
            role="gridcell"
            title={typeof content === "string" ? content : undefined}
            className={`truncate ${figures ? "text-right tabular-nums" : ""}`}
          >
            {content}
          </div>
        );
      })}
    </>
  );
}

function Header<Row, Sort>({
  rows,
  columns,
  selectable,
  order,
  onOrder,
  template,
}: Props<Row, Sort> & { template: string }) {
  return (
    <div
      role="row"
      aria-rowindex={1}
      className={`${ROW} sticky top-0 z-10 bg-page font-medium text-soft text-xs`}
      style={{ gridTemplateColumns: template }}
    >
      {selectable && (
        <div role="columnheader" className="flex">
          <input
            type="checkbox"
            aria-label="Select the loaded rows"
            checked={rows.selecting}
            ref={(box) => {
              if (box)
                box.indeterminate =
                  rows.selecting && rows.selected.length < rows.all.length - Number(!!rows.gone);
            }}
            onChange={() => (rows.selecting ? rows.select() : tick(rows, 0, rows.all.length, true))}
            className={BOX}
          />
        </div>
      )}
      {columns.map(({ title, figures, sort }) => {
        const direction =
          sort !== undefined && sort === order?.sort && (order.descending ? "descending" : "ascending");
        const Arrow = direction === "descending" ? ArrowDown : ArrowUp;
        return (
          <div
            key={title}
            role="columnheader"
            aria-sort={direction || undefined}
            className={`flex min-w-0 whitespace-nowrap ${figures ? "justify-end" : ""}`}
          >
            {sort === undefined ? (
              <span className="truncate">{title}</span>
            ) : (
              <button
                type="button"
                onClick={() => onOrder?.({ sort, descending: direction === "ascending" })}
                className={`flex h-6 items-center gap-1 rounded-xs hover:text-ink ${direction ? "text-ink" : ""}`}
              >
                {title}
                {direction && <Arrow aria-hidden className="size-3" />}
              </button>
            )}
          </div>
        );
      })}
    </div>
  );
}
