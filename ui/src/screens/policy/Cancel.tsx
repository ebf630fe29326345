import type { PolicyPage } from "@/bindings";
import { DateField, TextField, useFields } from "@/kit/Field";
import { day } from "@/lib/format";
import { ProposalDialog } from "@/screens/confirm/Proposal";

/** It cannot be undone, so the day is left for the person to enter. The refund shows once they have. */
export function Cancel({ page: { policy } }: { page: PolicyPage }) {
  const [{ receivedOn, reason }, field] = useFields({ receivedOn: "", reason: "" });
  return (
    <ProposalDialog
      title={`Cancel in cooling-off: ${policy.id}`}
      verb="Cancel the policy"
      danger
      eager={!!receivedOn}
      typed={receivedOn}
      reason={reason}
      propose={() => ({ kind: "cancelPolicy", policy: policy.id, receivedOn })}
    >
      <DateField
        label="Notice received on"
        required
        hint={`The last day of cooling-off is ${day(policy.coolingOffUntil)}. A cancellation cannot be undone.`}
        {...field("receivedOn")}
      />
      <TextField label="Reason, if any" placeholder="It goes on the timeline" {...field("reason")} />
    </ProposalDialog>
  );
}
