import type { Filter } from "@/bindings";
import { useSession } from "@/lib/session";
import type { Scopes } from "@/screens/lists/Filters";
import { Workbench } from "@/screens/lists/Workbench";

export function Cases({ filter }: { filter?: Filter }) {
  const { actor, team } = useSession();
  const teamScopes: Scopes = [
    ["Unclaimed", { snoozed: false, assignee: "" }],
    ["To approve", { snoozed: false, states: ["awaiting_approval"] }],
  ];
  const scopes: Scopes = [
    ["To work", { snoozed: false }],
    ["Late", { snoozed: false, late: true }],
    ["Mine", { snoozed: false, assignee: actor.name }],
    ...(team ? teamScopes : []),
    ["Snoozed", { snoozed: true }],
    ["All", {}],
  ];
  return (
    <Workbench
      desk
      title="Cases"
      base={{ lane: "attention", snoozed: false }}
      filter={filter}
      scopes={scopes}
      facets={["cause", "kind", "period"]}
      columns={({ grouped }) =>
        grouped
          ? ["holder", "policy", "kind", "assignee", "amount", "deadline"]
          : ["holder", "cause", "assignee", "amount", "deadline"]
      }
      clear="No case is waiting for a person."
    />
  );
}
