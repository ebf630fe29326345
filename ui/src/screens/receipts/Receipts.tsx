import type { Filter } from "@/bindings";
import { listOf } from "@/lib/declared";
import { useSession } from "@/lib/session";
import type { Scopes } from "@/screens/lists/Filters";
import { Workbench } from "@/screens/lists/Workbench";

export const UNMATCHED: Filter = { lists: ["receipts"], snoozed: false };

export function Receipts({ filter }: { filter?: Filter }) {
  const { actor } = useSession();
  const { title, clear } = listOf("receipts");
  const scopes: Scopes = [
    ["To place", { snoozed: false }],
    ["Late", { snoozed: false, late: true }],
    ["Mine", { snoozed: false, assignee: actor.name }],
    ["Snoozed", { snoozed: true }],
    ["All", {}],
  ];
  return (
    <Workbench
      desk
      title={title}
      noun="receipt"
      base={UNMATCHED}
      filter={filter}
      scopes={scopes}
      facets={["cause"]}
      columns={() => ["payer", "text", "age", "amount"]}
      clear={clear}
    />
  );
}
