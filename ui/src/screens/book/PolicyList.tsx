import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { commands, type PolicyFilter, type PolicyOrder, type PolicyRow, type PolicySort } from "@/bindings";
import { Status } from "@/kit/Badge";
import { type Bound, Checkbox, Select } from "@/kit/Field";
import { Toolbar } from "@/kit/Page";
import { type Column, Table } from "@/kit/table/Table";
import { TableFooter } from "@/kit/table/TableFooter";
import { useRows } from "@/kit/table/useRows";
import { count, money, plural, words } from "@/lib/format";
import { go } from "@/lib/route";
import { Nothing } from "@/screens/lists/Nothing";
import { railTitle } from "@/screens/lists/words";
import { STATUS_TONES } from "@/screens/policy/Policy";

const PAGE_ROWS = 100;

const COLUMNS: Column<PolicyRow, PolicySort>[] = [
  { title: "Policy", width: "minmax(6rem, 2fr)", sort: "id", cell: (row) => row.id, whole: (row) => row.id },
  { title: "Holder", width: "minmax(0, 4fr)", sort: "holder", cell: (row) => row.holder ?? "Erased" },
  { title: "Product", width: "minmax(0, 2fr)", cell: (row) => row.product },
  { title: "Status", width: "minmax(0, 4fr)", cell: (row) => <StatusBadges row={row} /> },
  { title: "Rail", width: "5rem", cell: (row) => row.rail && railTitle(row.rail) },
  { title: "Frequency", width: "5.5rem", cell: (row) => words(row.frequency) },
  { title: "Premium", width: "7rem", figures: true, sort: "premium", cell: (row) => money(row.premium) },
];

function StatusBadges({ row: { standing, held, obstacle } }: { row: PolicyRow }) {
  const remark = obstacle ?? (held && standing === "in_force" ? "On hold" : null);
  return (
    <Status tone={remark ? "warn" : STATUS_TONES[standing]}>
      {words(standing)}
      {remark && ` · ${remark}`}
    </Status>
  );
}

export type PolicyListView = { filter: PolicyFilter; order: PolicyOrder };

export const WHOLE_BOOK: PolicyListView = { filter: {}, order: { sort: "id", descending: false } };

const idOf = (row: PolicyRow) => row.id;

export function PolicyList({ value: { filter, order }, onChange }: Bound<PolicyListView>) {
  const rows = useRows({
    key: ["policies", filter, order],
    page: (after: string | null) => commands.listPolicies(filter, order, after, PAGE_ROWS),
    idOf,
  });
  const counts = useQuery({
    queryKey: ["policy counts", filter],
    queryFn: () => commands.countPolicies(filter),
    placeholderData: keepPreviousData,
  }).data;
  const narrow = (part: PolicyFilter) => onChange({ filter: { ...filter, ...part }, order });
  return (
    <>
      <Toolbar>
        <Part
          label="Status"
          counts={counts?.standings}
          name={words}
          value={filter.standing}
          onChange={(standing) => narrow({ standing })}
        />
        <Part
          label="Product"
          counts={counts?.products}
          name={(product) => product || "No product"}
          value={filter.product}
          onChange={(product) => narrow({ product })}
        />
        <Part
          label="Rail"
          counts={counts?.rails}
          name={railTitle}
          value={filter.rail}
          onChange={(rail) => narrow({ rail })}
        />
        <Checkbox
          label={`Cannot be collected (${count(counts?.uncollectable ?? 0)})`}
          value={!!filter.uncollectable}
          onChange={(uncollectable) => narrow({ uncollectable })}
        />
      </Toolbar>
      <Table
        label="Policies"
        rows={rows}
        columns={COLUMNS}
        order={order}
        onOrder={(next) => onChange({ filter, order: next })}
        onOpen={({ id }) => go({ screen: "policy", id })}
        empty={<Nothing clear="" onReset={() => onChange({ filter: {}, order })} />}
      />
      <TableFooter
        rows={rows}
        matching={counts?.matching}
        summary={counts && plural(counts.matching, "policy", "policies")}
      />
    </>
  );
}

type PartProps<T> = {
  label: string;
  counts: [T, number][] | undefined;
  name: (value: T) => string;
  value: T | null | undefined;
  onChange: (value: T | null) => void;
};

/** Values get the prefix `=`, since "no product" and "any" would otherwise both be the empty text. */
function Part<T extends string>({ label, counts = [], name, value, onChange }: PartProps<T>) {
  const gone = value != null && !counts.some(([one]) => one === value);
  const offered = gone ? [...counts, [value, 0] as const] : counts;
  return (
    <div className="w-40 min-w-0">
      <Select
        bare
        label={label}
        value={value == null ? "" : `=${value}`}
        options={[
          ["", `Any ${label.toLowerCase()}`],
          ...offered.map(([one, many]) => [`=${one}`, `${name(one)} (${count(many)})`] as const),
        ]}
        onChange={(chosen) => onChange(chosen ? (chosen.slice(1) as T) : null)}
      />
    </div>
  );
}
