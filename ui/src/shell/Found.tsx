import { keepPreviousData, useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { commands } from "@/bindings";
import { money, words } from "@/lib/format";
import { go } from "@/lib/route";
import { amountOf, nameOf, STATES } from "@/screens/lists/words";

export type Result = { value: string; run: () => void; shown: ReactNode };

/** Policies by id, name, IBAN, mandate or email address, and any row by its exact id. */
export function useFound(typed: string) {
  const text = typed.trim();
  const { data, error, isFetching } = useQuery({
    queryKey: ["search", text],
    queryFn: () => (text ? commands.search(text) : null),
    placeholderData: keepPreviousData,
    staleTime: "static",
    gcTime: 0,
  });
  const results: Result[] = (data?.policies ?? []).map((hit) => ({
    value: `policy ${hit.policy}`,
    run: () => go({ screen: "policy", id: hit.policy }),
    shown: (
      <Columns
        cells={[
          hit.holder ?? "Erased",
          hit.policy,
          hit.matched === "other_account" ? "Another account" : (hit.foundBy ?? hit.maskedIban),
          words(hit.standing),
          money(hit.premium),
        ]}
      />
    ),
  }));
  const row = data?.row;
  if (row) {
    results.unshift({
      value: row.subject,
      run: () =>
        go(
          row.list === "runs" ? { screen: "runs", period: row.id } : { screen: "row", subject: row.subject },
        ),
      shown: (
        <Columns
          cells={[
            nameOf(row),
            row.policy,
            words(row.kind),
            STATES[row.state][0],
            row.amountCents !== 0 && money(amountOf(row)),
          ]}
        />
      ),
    });
  }
  return { results, more: !!data?.more, error, busy: isFetching };
}

function Columns({ cells: [name, policy, account, standing, amount] }: { cells: ReactNode[] }) {
  return (
    <span className="grid w-full grid-cols-[minmax(0,1fr)_8rem_9.5rem_4.5rem_7.5rem] gap-3 *:truncate">
      <span className="font-medium">{name}</span>
      <span>{policy}</span>
      <span className="text-soft tabular-nums">{account}</span>
      <span className="text-soft">{standing}</span>
      <span className="text-right tabular-nums">{amount}</span>
    </span>
  );
}
