import { keepPreviousData, useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { commands, type Filter } from "@/bindings";
import { Segments, Select } from "@/kit/Field";
import { count } from "@/lib/format";
import { useShortcuts } from "@/lib/shortcuts";

/** A few mutually exclusive parts of a filter, each under a name. */
export type Scopes = [label: string, part: Filter][];

type Props = { filter: Filter; onChange: (filter: Filter) => void };

/** The core writes "not asked" as null or as an empty list, and the window leaves it out. */
export function tidy(filter: Filter): Filter {
  const asked = Object.entries(filter).filter(
    ([, value]) => value != null && !(Array.isArray(value) && value.length === 0),
  );
  return Object.fromEntries(asked.sort(([a], [b]) => a.localeCompare(b)));
}

export function same(a: Filter, b: Filter): boolean {
  return JSON.stringify(tidy(a)) === JSON.stringify(tidy(b));
}

function useCounts(filters: Filter[]) {
  return useQuery({
    queryKey: ["counts", filters],
    queryFn: () => commands.counts(filters),
    placeholderData: keepPreviousData,
  }).data;
}

export function ScopeTabs({ scopes, filter, onChange }: Props & { scopes: Scopes }) {
  const cleared = Object.fromEntries(
    scopes.flatMap(([, part]) => Object.keys(part).map((name) => [name, null])),
  );
  const filters = scopes.map(([, part]) => tidy({ ...filter, ...cleared, ...part }));
  const counts = useCounts(filters);
  useShortcuts(
    "Filter",
    filters.map((scoped, at) => ({
      label: `Show: ${scopes[at]?.[0]}`,
      keys: [String(at + 1)],
      run: () => onChange(scoped),
    })),
  );
  return (
    <Segments
      label="Which rows"
      options={scopes.map(
        ([label], at) => [String(at), label, counts && count(counts[at]?.all ?? 0)] as const,
      )}
      value={String(filters.findIndex((scoped) => same(scoped, filter)))}
      onChange={(at) => onChange(filters[Number(at)] ?? filter)}
    />
  );
}

type FacetProps = Props & {
  label: string;
  /** Its values. Those that no row has are not offered. */
  values: [value: string, label: string][];
  value: string | null | undefined;
  part: (value: string | null) => Filter;
};

export function Facet({ label, values, value, part, filter, onChange }: FacetProps): ReactNode {
  const counts = useCounts(values.map(([one]) => ({ ...filter, ...part(one) })));
  const options = values.flatMap(([one, name], at) => {
    const rows = counts?.[at]?.all ?? 0;
    return rows > 0 || one === value ? [[one, `${name} (${count(rows)})`] as const] : [];
  });
  const choose = (chosen: string) => onChange(tidy({ ...filter, ...part(chosen || null) }));
  useShortcuts(
    "Filter",
    options.length > 1
      ? options.map(([one, name]) => ({ label: `${label}: ${name}`, run: () => choose(one) }))
      : [],
  );
  return (
    (options.length > 1 || value) && (
      <div className="w-32 min-w-0">
        <Select
          bare
          label={label}
          value={value ?? ""}
          options={[["", `Any ${label.toLowerCase()}`], ...options]}
          onChange={choose}
        />
      </div>
    )
  );
}
