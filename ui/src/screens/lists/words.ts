import type { List, Money, RailName, RowView, State, Topic } from "@/bindings";
import type { Tone } from "@/kit/Badge";
import { day } from "@/lib/format";

type ListWords = { lane: string; title: string; one: string; clear: string };

export const LISTS: Record<List, ListWords> = {
  runs: { lane: "Runs", title: "Runs due", one: "Run", clear: "No run is waiting." },
  premiums: {
    lane: "Premiums",
    title: "Premiums not collected",
    one: "Premium",
    clear: "No premium is waiting to be collected.",
  },
  payouts: {
    lane: "Payouts",
    title: "Payouts to send",
    one: "Payout",
    clear: "No payout is waiting to be sent.",
  },
  notices: {
    lane: "Notices",
    title: "Notices to send",
    one: "Notice",
    clear: "No notice is waiting to be sent.",
  },
  refunds: {
    lane: "Refunds",
    title: "Refunds to issue",
    one: "Refund",
    clear: "No refund is waiting to be issued.",
  },
  cooling_off: {
    lane: "Cooling-off",
    title: "Cooling-off windows",
    one: "Window",
    clear: "No policy is in its cooling-off window.",
  },
  arrivals: {
    lane: "Joined late",
    title: "Policies that joined late or were left out",
    one: "Late joiner",
    clear: "No policy has arrived after its run.",
  },
  inbox: {
    lane: "Messages",
    title: "Messages to translate",
    one: "Message",
    clear: "Every message from a rail has been taken in.",
  },
  bank_files: {
    lane: "Files to send",
    title: "Files that the bank does not have yet",
    one: "Bank file",
    clear: "The bank has every file.",
  },
  discrepancies: {
    lane: "Discrepancies",
    title: "Discrepancies",
    one: "Discrepancy",
    clear: "All money adds up.",
  },
};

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
  joined_late: ["Joined late", "warn"],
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
};

export const railTitle = (rail: RailName) => RAILS[rail] ?? rail;

export function amountOf({ amountCents, currency }: RowView): Money {
  return { cents: amountCents, currency };
}

const FINER_KINDS: [subject: `notice:${Topic}` | "payout:claim" | "bankimport:", words: string][] = [
  ["notice:debits", "Debit notice"],
  ["notice:failed-payment", "Failure notice"],
  ["notice:refund", "Refund notice"],
  ["notice:lapse-warning", "Lapse warning"],
  ["payout:claim", "Claim payout"],
  ["bankimport:", "File from the bank"],
];

/** What a row is, more exactly than its list says. */
export function kindOf({ subject, list }: RowView): string {
  return FINER_KINDS.find(([start]) => subject.startsWith(start))?.[1] ?? LISTS[list].one;
}

/** Whose a row is. The id of one that is nobody's, such as a bank's statement, would tell a person nothing. */
export function nameOf(row: RowView): string {
  return row.holder ?? row.policy ?? (row.list === "runs" ? row.id : `${kindOf(row)} of ${day(row.dueAt)}`);
}
