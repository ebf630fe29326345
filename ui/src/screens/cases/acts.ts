import { type Action, type ActionKind, type Ask, commands, type List } from "@/bindings";
import { declared } from "@/lib/declared";
import { correctionOf, NO_CORRECTION } from "./AccountFields";

export const BLANK = {
  ...NO_CORRECTION,
  reason: "",
  notPaid: false,
  date: "",
  days: "1",
  to: "",
  amount: "",
  payment: "",
  policy: "",
  provider: "",
  always: false,
  reference: "",
};

export type Typed = typeof BLANK;

const DAY_MS = 86_400_000;

export function asks(kind: ActionKind, ...fields: Ask["kind"][]): boolean {
  return kind.asks.some((ask) => fields.includes(ask.kind));
}

/** A case's fields are shared by its forms, so only what this action asks is sent. */
export async function answered(
  kind: ActionKind,
  typed: Omit<Typed, "reason">,
  now: string,
  currency: string,
): Promise<Action> {
  const amount = asks(kind, "amount") || (asks(kind, "optionalAmount", "settlement") && typed.amount.trim());
  const email = asks(kind, "email") ? { email: typed.email } : null;
  return {
    name: kind.name,
    account: asks(kind, "account") ? correctionOf(typed) : email,
    amountCents: amount ? (await commands.typedAmount(typed.amount, currency)).cents : null,
    notPaid: asks(kind, "notPaid") && typed.notPaid,
    date: (asks(kind, "futureDate", "pastDate", "settlement") && typed.date) || null,
    until: asks(kind, "days") ? new Date(Date.parse(now) + Number(typed.days) * DAY_MS).toISOString() : null,
    colleague: (asks(kind, "colleague") && typed.to.trim()) || null,
    payment: asks(kind, "payment") ? typed.payment : null,
    policy: asks(kind, "policy") ? typed.policy : null,
    provider: asks(kind, "provider") ? typed.provider : null,
    always: asks(kind, "always") && typed.always,
    reference: asks(kind, "settlement") ? typed.reference : null,
  };
}

export function namesList({ bulk }: ActionKind, list?: List): boolean {
  return !!list && "lists" in bulk && bulk.lists.includes(list);
}

/** What is offered for many rows of a list, or of the cases: the list's own first, and the dangerous last. */
export function inBulk(onCases: boolean, list?: List): ActionKind[] {
  const rank = (kind: ActionKind) => (kind.danger ? 2 : namesList(kind, list) ? 0 : 1);
  const isOffered = (kind: ActionKind) =>
    kind.bulk.on === "everywhere" || (onCases ? kind.bulk.on === "casesAndLists" : namesList(kind, list));
  return declared.actions.filter(isOffered).sort((a, b) => rank(a) - rank(b));
}
