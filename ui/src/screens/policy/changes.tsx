import { useRef } from "react";
import { commands, type PolicyAct, type PolicyChange, type PolicyPage } from "@/bindings";
import { openDialog } from "@/kit/Dialog";
import { Choice, DateField, TextField, useFields } from "@/kit/Field";
import { FormDialog } from "@/kit/Form";
import type { Action } from "@/kit/Menu";
import { problemOf } from "@/lib/api";
import { sentence } from "@/lib/format";
import { AccountFields, correctionOf, NO_CORRECTION } from "@/screens/cases/AccountFields";
import { Cancel } from "./Cancel";

type Change = Exclude<PolicyAct, "cancel">;
type Words = { label: string; explains: string; done: string; key?: string; danger?: boolean };

const CHANGES: Record<Change, Words> = {
  correct: {
    label: "Change the account",
    key: "e",
    explains: "Premiums not yet sent use the new details. A field left empty stays as it is.",
    done: "The account was changed.",
  },
  hold: {
    label: "Hold collection",
    key: "h",
    explains: "Premiums are still billed and stay owed, but none is sent until the hold is released.",
    done: "Collection is on hold.",
  },
  release: {
    label: "Release collection",
    key: "h",
    explains: "Premiums are collected again.",
    done: "Collection was released.",
  },
  end: {
    label: "End the policy",
    explains: "No cover after this day is billed. Premiums that are still open go to a person.",
    done: "The policy was ended.",
    danger: true,
  },
  lapse: {
    label: "Mark as lapsed",
    explains:
      "Nothing more is billed until it is put back in force. Premiums that are still open go to a person.",
    done: "The policy has lapsed.",
    danger: true,
  },
  reinstate: {
    label: "Put back in force",
    explains: "It is billed again from the next run. The periods in between are not billed.",
    done: "The policy is back in force.",
  },
};

const ARREARS = [
  ["collect", "Collect them", "What fell due during the hold is sent now."],
  ["waive", "Waive them", "What fell due and is not collected yet is withdrawn for good."],
] as const;

function ChangeDialog({ kind, page: { policy, today } }: { kind: Change; page: PolicyPage }) {
  const { label, explains, done, danger } = CHANGES[kind];
  const [{ reason, on, arrears }, field] = useFields({ reason: "", on: today, arrears: "" });
  const [account, accountField] = useFields(NO_CORRECTION);
  const seen = useRef(policy.version);

  function change(): PolicyChange {
    if (kind === "correct") return { kind, correction: correctionOf(account) };
    if (kind === "release") return { kind, waiveArrears: arrears === "waive" };
    return kind === "end" ? { kind, on } : { kind };
  }
  async function submit() {
    try {
      await commands.changePolicy(policy.id, seen.current, change(), reason);
    } catch (thrown) {
      // The refusal tells the person what changed, so their next try has seen it.
      if (problemOf(thrown).code === "CaseChanged")
        seen.current = (await commands.policyPage(policy.id)).policy.version;
      throw thrown;
    }
  }
  return (
    <FormDialog title={`${label}: ${policy.id}`} verb={label} danger={danger} submit={submit} done={done}>
      <p className="text-soft">{explains}</p>
      {kind === "correct" && <AccountFields field={accountField} />}
      {kind === "release" && (
        <Choice<string> label="The arrears" required options={ARREARS} {...field("arrears")} />
      )}
      {kind === "end" && <DateField label="Last day of cover" required {...field("on")} />}
      <TextField label="Reason" required placeholder="It goes on the timeline" {...field("reason")} />
    </FormDialog>
  );
}

export function actionsOnPolicy(page: PolicyPage): (Action & { kind: PolicyAct })[] {
  // Where both halves of a pair are refused, one of them is enough to say why.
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
      const { label, key } = CHANGES[kind];
      const run = () => openDialog(<ChangeDialog kind={kind} page={page} />);
      return { kind, whyNot, label, keys: key ? [key] : undefined, run };
    });
}
