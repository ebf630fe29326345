import { useQuery } from "@tanstack/react-query";
import { commands, type PolicyPage } from "@/bindings";
import { DateField, TextField, useFields } from "@/kit/Field";
import { FormDialog } from "@/kit/Form";
import { ProblemNotice } from "@/kit/Notice";
import { Figure } from "@/kit/Page";
import { day, totals } from "@/lib/format";

/** Shows the refund that the notice will cause before it is entered. */
export function Cancel({ page: { policy, today } }: { page: PolicyPage }) {
  const [{ receivedOn, reason }, field] = useFields({ receivedOn: today, reason: "" });
  const { data: preview, error } = useQuery({
    queryKey: ["cancellation", policy.id, receivedOn],
    queryFn: () => commands.previewCancellation(policy.id, receivedOn),
    enabled: !!receivedOn,
    gcTime: 0,
  });
  return (
    <FormDialog
      title={`Cancel in cooling-off: ${policy.id}`}
      verb="Cancel the policy"
      danger
      whyNot={(!preview || !!error) && "Give the day on which the notice was received, within cooling-off."}
      submit={() => commands.cancelPolicy(policy.id, receivedOn, reason)}
      done="The policy is cancelled."
    >
      <DateField
        label="Notice received on"
        required
        hint={`The last day of cooling-off is ${day(policy.coolingOffUntil)}. A cancellation cannot be undone.`}
        {...field("receivedOn")}
      />
      {error ? (
        <ProblemNotice thrown={error} />
      ) : (
        preview && (
          <div className="flex flex-col gap-1 rounded-md bg-side px-3 py-2">
            <Figure label="Refund" value={totals(preview.refund.totals)} />
            {preview.sentences.map((sentence) => (
              <p key={sentence} className="wrap-anywhere text-soft">
                {sentence}
              </p>
            ))}
          </div>
        )
      )}
      <TextField label="Reason, if any" placeholder="It goes on the timeline" {...field("reason")} />
    </FormDialog>
  );
}
