import { type Action, type ActKind, commands, type Fix, type Offer, type Operation } from "@/bindings";
import { correctionOf, NO_CORRECTION } from "./AccountFields";

export const BLANK = {
  ...NO_CORRECTION,
  reason: "",
  notPaid: false,
  until: "",
  days: "1",
  to: "",
  amount: "",
  payment: "",
};

export type Typed = typeof BLANK;

type Given = Omit<Typed, "reason"> & { now: string; currency: string };

type Act = {
  /** Names the act on buttons, in menus and in the palette. */
  label: string;
  /** What its button says, where that is not its name. */
  verb?: string;
  key?: string;
  /** What it does to the money, said before the person commits. */
  explains?: string;
  asks?: ("account" | "amount" | "newAmount" | "notPaid" | "until" | "days" | "to" | "payment")[];

  reason: "required" | "optional" | "none";
  /** The case stays on the desk afterwards. */
  stays?: boolean;
  danger?: boolean;
  needs?: Operation;
  action: (given: Given) => Action | Promise<Action>;
};

const DAY_MS = 86_400_000;

async function cents({ amount, currency }: Given): Promise<number> {
  return (await commands.typedAmount(amount, currency)).cents;
}

export const ACTS: Record<ActKind, Act> = {
  correctAndRetry: {
    label: "Correct and retry",
    key: "e",
    explains: "It is sent again to what you enter, with three fresh attempts. An empty field stays as it is.",
    asks: ["account", "notPaid"],
    reason: "required",
    action: (given) => ({ kind: "retry", correction: correctionOf(given), notPaid: given.notPaid }),
  },
  retry: {
    label: "Retry",
    key: "r",
    explains: "It is tried again as it stands, with three fresh attempts.",
    asks: ["notPaid"],
    reason: "required",
    action: ({ notPaid }) => ({ kind: "retry", correction: null, notPaid }),
  },
  stateRefund: {
    label: "State the refund",
    explains: "A payout of this amount goes to this account.",
    asks: ["amount", "account"],
    reason: "required",
    action: async (given) => ({
      kind: "stateRefund",
      amountCents: await cents(given),
      account: correctionOf(given),
    }),
  },
  correctClaim: {
    label: "Correct the claim",
    explains: "An empty field stays as it is. On a team, a corrected claim waits for a second person.",
    asks: ["newAmount", "account"],
    reason: "required",
    action: async (given) => ({
      kind: "correctClaim",
      amountCents: given.amount.trim() ? await cents(given) : null,
      account: correctionOf(given),
    }),
  },
  withdrawClaim: {
    label: "Withdraw the claim",
    explains: "It is never paid, and its id cannot be used again. This cannot be undone.",
    reason: "required",
    danger: true,
    action: () => ({ kind: "withdrawClaim" }),
  },
  approve: {
    label: "Approve",
    explains: "Your approval covers exactly this amount and this account.",
    reason: "required",
    needs: "approve",
    action: () => ({ kind: "approve" }),
  },
  decline: {
    label: "Decline",
    explains: "It stays owed, and goes back on the desk with your reason.",
    reason: "required",
    needs: "approve",
    action: () => ({ kind: "decline" }),
  },
  bill: {
    label: "Bill",
    explains: "The instalment is collected. Make sure that it was not billed elsewhere.",
    reason: "none",
    needs: "runCollections",
    action: () => ({ kind: "bill" }),
  },
  doNotBill: {
    label: "Do not bill",
    explains: "The instalment is never collected by Owed.",
    reason: "required",
    needs: "runCollections",
    action: () => ({ kind: "doNotBill" }),
  },
  markPosted: {
    label: "Mark as posted",
    explains: "The letter is printed and has gone by post, so no email is sent.",
    reason: "optional",
    action: () => ({ kind: "markPosted" }),
  },
  doNotSend: {
    label: "Do not send",
    explains: "The holder is not told by Owed. Without a warning, Owed never asks for a lapse.",
    reason: "required",
    danger: true,
    action: () => ({ kind: "doNotSend" }),
  },
  lapse: {
    label: "Lapse the policy",
    explains: "The policy is no longer billed. Its unpaid premiums stay with a person.",
    reason: "required",
    danger: true,
    action: () => ({ kind: "lapse" }),
  },
  keepInForce: {
    label: "Keep in force",
    explains: "The policy goes on, and the premium stays owed.",
    reason: "required",
    action: () => ({ kind: "keepInForce" }),
  },
  pickPayment: {
    label: "Pick the payment",
    verb: "Record the return",
    explains: "The return is recorded on this payment, which is then owed again.",
    asks: ["payment"],
    reason: "required",
    action: ({ payment }) => ({ kind: "pickPayment", payment }),
  },
  settleElsewhere: {
    label: "Settled elsewhere",
    verb: "Close as settled",
    key: "d",
    explains: "It was paid or dealt with outside Owed, so nothing more is sent. This cannot be undone.",
    reason: "required",
    danger: true,
    action: () => ({ kind: "settleElsewhere" }),
  },
  postpone: {
    label: "Postpone",
    explains: "It is collected on a later day, and stays owed until then.",
    asks: ["until"],
    reason: "required",
    action: ({ until }) => ({ kind: "postpone", until }),
  },
  withdraw: {
    label: "Withdraw",
    explains: "It should not have been billed, and is never collected. This cannot be undone.",
    asks: ["notPaid"],
    reason: "required",
    danger: true,
    action: ({ notPaid }) => ({ kind: "withdraw", notPaid }),
  },
  writeOff: {
    label: "Write off",
    key: "w",
    explains:
      "The money is given up. On a team, a second supervisor may have to approve. This cannot be undone.",
    asks: ["notPaid"],
    reason: "required",
    danger: true,
    needs: "writeOff",
    action: ({ notPaid }) => ({ kind: "writeOff", notPaid }),
  },
  payBack: {
    label: "Pay back",
    explains: "A payout of up to this amount goes to the account that paid.",
    asks: ["amount"],
    reason: "required",
    danger: true,
    needs: "payBack",
    action: async (given) => ({
      kind: "payBack",
      amountCents: await cents(given),
    }),
  },
  claim: {
    label: "Claim",
    key: "c",
    reason: "none",
    stays: true,
    action: () => ({ kind: "claim" }),
  },
  assign: {
    label: "Assign",
    key: "a",
    asks: ["to"],
    reason: "none",
    stays: true,
    action: ({ to }) => ({ kind: "assign", to: to.trim() || null }),
  },
  snooze: {
    label: "Snooze",
    key: "s",
    explains: "It leaves the desk for a while, and is still counted as owed.",
    asks: ["days"],
    reason: "optional",
    action: ({ now, days }) => ({
      kind: "snooze",
      until: new Date(Date.parse(now) + Number(days) * DAY_MS).toISOString(),
    }),
  },
  wake: {
    label: "Wake",
    reason: "none",
    action: () => ({ kind: "snooze", until: null }),
  },
  note: {
    label: "Note",
    verb: "Add the note",
    key: "n",
    reason: "required",
    stays: true,
    action: () => ({ kind: "note" }),
  },
};

const CORRECTING: ActKind[] = ["correctAndRetry", "retry"];

const SUGGESTED: Record<Fix, ActKind[]> = {
  correct_account: CORRECTING,
  correct_mandate: CORRECTING,
  correct_card: CORRECTING,
  correct_email: CORRECTING,
  retry: ["retry"],
  find_out: ["retry"],
  state_refund: ["stateRefund"],
  approve: ["approve"],
  decide_lapse: ["lapse"],
  close: ["pickPayment"],
};

/** The act whose form a case opens with. It is never one that closes the case for good: a person must choose that. */
export function suggested(fix: Fix, offers: Offer<ActKind>[]): ActKind | undefined {
  return SUGGESTED[fix].find((kind) => offers.some((offer) => offer.kind === kind));
}
