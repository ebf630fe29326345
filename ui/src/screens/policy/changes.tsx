import { commands, type PolicyAct, type PolicyChange, type PolicyPage } from "@/bindings";
import { openDialog } from "@/kit/Dialog";
import { Choice, DateField, TextField, useFields } from "@/kit/Field";
import type { Action } from "@/kit/Menu";
import { sentence } from "@/lib/format";
import { AccountFields, correctionOf, NO_CORRECTION } from "@/screens/cases/AccountFields";
import { ProposalDialog } from "@/screens/confirm/Proposal";
import { Cancel } from "./Cancel";
import { ChangeTerms } from "./Terms";

type Change = Exclude<PolicyAct, "cancel" | "terms">;
type Words = { label: string; explains: string; key?: string; danger?: boolean };

const CHANGES: Record<Change, Words> = {
  correct: {
    label: "Change payment details",
    key: "e",
    explains: "Premiums not yet sent use the new details. A field left empty stays as it is.",
  },
  hold: {
    label: "Hold collection",
    key: "h",
    explains: "Premiums are still billed and stay owed, but none is sent until the hold is released.",
  },
  release: {
    label: "Release collection",
    key: "h",
    explains: "Premiums are collected again.",
  },
  end: {
    label: "End the policy",
    explains: "No cover after this day is billed, and what was billed for it is credited.",
    danger: true,
  },
  removeEnd: {
    label: "Remove the end date",
    explains: "Cover goes on and is billed. An admin decides on the periods that runs have passed over.",
  },
  lapse: {
    label: "Mark as lapsed",
    explains:
      "Nothing more is billed until it is put back in force. Premiums that are still open go to a person.",
    danger: true,
  },
  reinstate: {
    label: "Put back in force",
    explains: "It is billed again from the next run. An admin decides on the periods in between.",
  },
  charge: {
    label: "Add a charge",
    explains: "It is collected with the next premium. The reason stands on the statement.",
  },
  credit: {
    label: "Add a credit",
    explains:
      "It goes against the oldest debt, and then the next premium. The reason stands on the statement.",
  },
  died: {
    label: "Record a death",
    explains:
      "Cover ends on that day. An unpaid premium goes to a person, and a refund waits for the estate’s account.",
    danger: true,
  },
};

const ARREARS = [
  ["collect", "Collect them", "What fell due during the hold is sent now."],
  ["waive", "Waive them", "What fell due during the hold is never collected."],
] as const;

function wordsFor(kind: Change, { policy }: PolicyPage): Words {
  return kind === "end" && policy.endsOn ? { ...CHANGES.end, label: "Change the end date" } : CHANGES[kind];
}

function ChangeDialog({ kind, page }: { kind: Change; page: PolicyPage }) {
  const { policy, today } = page;
  const { label, explains, danger } = wordsFor(kind, page);
  const { currency } = policy.premium;
  // A day of death is never suggested, since today is hardly ever it.
  const blank = { reason: "", on: kind === "end" ? (policy.endsOn ?? today) : "", arrears: "", amount: "" };
  const [{ reason, ...typed }, field] = useFields(blank);
  const { on, arrears, amount } = typed;
  const [account, accountField] = useFields(NO_CORRECTION);

  async function change(): Promise<PolicyChange> {
    if (kind === "correct") return { kind, correction: correctionOf(account) };
    if (kind === "release") return { kind, waiveArrears: arrears === "waive" };
    if (kind === "charge" || kind === "credit") {
      return { kind, amountCents: (await commands.typedAmount(amount, currency)).cents };
    }
    return kind === "end" || kind === "died" ? { kind, on } : { kind };
  }
  return (
    <ProposalDialog
      title={`${label}: ${policy.id}`}
      verb={label}
      danger={danger || arrears === "waive"}
      typed={[typed, account]}
      reason={reason}
      propose={async () => ({ kind: "changePolicy", policy: policy.id, change: await change() })}
    >
      <p className="text-soft">{explains}</p>
      {kind === "correct" && <AccountFields field={accountField} />}
      {kind === "release" && (
        <Choice<string> label="The arrears" required options={ARREARS} {...field("arrears")} />
      )}
      {kind === "end" && <DateField label="Last day of cover" required {...field("on")} />}
      {kind === "died" && <DateField label="Day of the death" required {...field("on")} />}
      {(kind === "charge" || kind === "credit") && (
        <TextField label={`Amount in ${currency}`} required {...field("amount")} />
      )}
      <TextField label="Reason" required placeholder="It goes on the timeline" {...field("reason")} />
    </ProposalDialog>
  );
}

export function actionsOnPolicy(page: PolicyPage): (Action & { kind: PolicyAct })[] {
  // Of a pair such as hold and release, leave out the one that does not fit the policy's state.
  const { held, standing } = page.policy;
  const halves: PolicyAct[] = [held ? "hold" : "release", standing === "lapsed" ? "lapse" : "reinstate"];
  return page.offers
    .filter(({ kind, refusal }) => !(refusal && halves.includes(kind)))
    .map(({ kind, refusal }) => {
      const whyNot = refusal && sentence(refusal.message);
      if (kind === "cancel") {
        return {
          kind,
          whyNot,
          label: "Cancel in cooling-off",
          run: () => openDialog(<Cancel page={page} />),
        };
      }
      if (kind === "terms") {
        const run = () => openDialog(<ChangeTerms policy={page.policy} />);
        return { kind, whyNot, label: "Change the terms", run };
      }
      const { label, key } = wordsFor(kind, page);
      const run = () => openDialog(<ChangeDialog kind={kind} page={page} />);
      return { kind, whyNot, label, keys: key ? [key] : undefined, run };
    });
}
