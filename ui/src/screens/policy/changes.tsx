import type { PolicyAct, PolicyChange, PolicyPage } from "@/bindings";
import { openDialog } from "@/kit/Dialog";
import { Choice, DateField, TextField, useFields } from "@/kit/Field";
import type { Action } from "@/kit/Menu";
import { sentence } from "@/lib/format";
import { AccountFields, correctionOf, NO_CORRECTION } from "@/screens/cases/AccountFields";
import { ProposalDialog } from "@/screens/confirm/Proposal";
import { Cancel } from "./Cancel";

type Change = Exclude<PolicyAct, "cancel">;
type Words = { label: string; explains: string; key?: string; danger?: boolean };

const CHANGES: Record<Change, Words> = {
  correct: {
    label: "Change the account",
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
    explains: "No cover after this day is billed. Premiums that are still open go to a person.",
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
  const [{ reason, on, arrears }, field] = useFields({ reason: "", on: policy.endsOn ?? today, arrears: "" });
  const [account, accountField] = useFields(NO_CORRECTION);

  function change(): PolicyChange {
    if (kind === "correct") return { kind, correction: correctionOf(account) };
    if (kind === "release") return { kind, waiveArrears: arrears === "waive" };
    return kind === "end" ? { kind, on } : { kind };
  }
  return (
    <ProposalDialog
      title={`${label}: ${policy.id}`}
      verb={label}
      danger={danger || arrears === "waive"}
      typed={change()}
      reason={reason}
      propose={() => ({ kind: "changePolicy", policy: policy.id, change: change() })}
    >
      <p className="text-soft">{explains}</p>
      {kind === "correct" && <AccountFields field={accountField} />}
      {kind === "release" && (
        <Choice<string> label="The arrears" required options={ARREARS} {...field("arrears")} />
      )}
      {kind === "end" && <DateField label="Last day of cover" required {...field("on")} />}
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
      const { label, key } = wordsFor(kind, page);
      const run = () => openDialog(<ChangeDialog kind={kind} page={page} />);
      return { kind, whyNot, label, keys: key ? [key] : undefined, run };
    });
}
