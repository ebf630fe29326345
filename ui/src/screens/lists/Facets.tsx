import type { Filter, List, State } from "@/bindings";
import { declared } from "@/lib/declared";
import { month } from "@/lib/format";
import { useOverview } from "@/screens/overview/useOverview";
import { Facet } from "./Filters";
import { RAILS, STATES } from "./words";

export type FacetName = "kind" | "state" | "cause" | "period" | "rail";

type Props = { names: FacetName[]; filter: Filter; onChange: (filter: Filter) => void };

export function Facets({ names, ...bound }: Props) {
  const figures = useOverview().data?.figures;
  const { filter } = bound;
  const causes = new Map(figures?.failures.map(({ cause }) => [cause.code, cause.title]));
  if (filter.reason && !causes.has(filter.reason)) causes.set(filter.reason, filter.reason);
  const periods = new Set([filter.period, ...(figures?.periods.map(({ period }) => period).reverse() ?? [])]);
  const facets = {
    kind: {
      label: "Kind",
      values: declared.lists.map(({ list, one }) => [list, one]),
      value: filter.lists?.[0],
      part: (list) => ({ lists: list ? [list as List] : [] }),
    },
    state: {
      label: "State",
      values: Object.entries(STATES).map(([state, [words]]) => [state, words]),
      value: filter.states?.[0],
      part: (state) => ({ states: state ? [state as State] : [] }),
    },
    cause: { label: "Cause", values: [...causes], value: filter.reason, part: (reason) => ({ reason }) },
    period: {
      label: "Period",
      values: [...periods].flatMap((period) => (period ? [[period, month(period)]] : [])),
      value: filter.period,
      part: (period) => ({ period }),
    },
    rail: {
      label: "Rail",
      values: Object.entries(RAILS),
      value: filter.rail,
      part: (rail) => ({ rail }),
    },
  } satisfies Record<FacetName, Omit<Parameters<typeof Facet>[0], keyof typeof bound>>;
  return names.map((name) => <Facet key={name} {...facets[name]} {...bound} />);
}
