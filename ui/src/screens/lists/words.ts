import type { Money, RailName, RowView, State } from "@/bindings";
import type { Tone } from "@/kit/Badge";
import { listOf, subjectWords } from "@/lib/declared";
import { day } from "@/lib/format";

export const STATES: Record<State, [words: string, tone: Tone]> = {
  open: ["Open", "plain"],
  sending: ["Sending", "busy"],
  unanswered: ["No answer yet", "busy"],
  pending: ["With the rail", "busy"],
  retrying: ["Waiting to retry", "warn"],
  postponed: ["Postponed", "plain"],
  held: ["On hold", "plain"],
  waiting: ["Waiting", "plain"],
  billing: ["Billing", "busy"],
  joined_late: ["To decide", "warn"],
  needs_attention: ["With a person", "warn"],
  awaiting_approval: ["Awaiting approval", "warn"],
  paid: ["Paid", "good"],
  done: ["Done", "good"],
  settled_elsewhere: ["Settled elsewhere", "plain"],
  withdrawn: ["Withdrawn", "plain"],
  written_off: ["Written off", "plain"],
};

export const RAILS: Record<RailName, string> = {
  gateway: "Gateway",
  sepa: "SEPA",
  stripe: "Stripe",
  rehearsal: "Rehearsal",
  transfer: "Transfer",
};

export const railTitle = (rail: RailName) => RAILS[rail] ?? rail;

export function amountOf({ amountCents, currency }: RowView): Money {
  return { cents: amountCents, currency };
}

/** What a row is, more exactly than its list says. */
export function kindOf({ subject, list }: RowView): string {
  return subjectWords(subject)?.finer.find(([start]) => subject.startsWith(start))?.[1] ?? listOf(list).one;
}

/** Whose a row is. The id of one that is nobody's, such as a bank's statement, would tell a person nothing. */
export function nameOf(row: RowView): string {
  return row.holder ?? row.policy ?? (row.list === "runs" ? row.id : `${kindOf(row)} of ${day(row.dueAt)}`);
}
