import type { Frequency, NewTerms, PolicyView, RateView } from "@/bindings";
import { type Bound, DateField, Select, TextField, useFields } from "@/kit/Field";
import { Card, Facts } from "@/kit/Page";
import { day, money, words } from "@/lib/format";
import { ProposalDialog } from "@/screens/confirm/Proposal";
import { railTitle } from "@/screens/lists/words";

const FREQUENCIES: Frequency[] = ["monthly", "quarterly", "half-yearly", "yearly"];

const COLLECTION_DAYS = new Map([
  ["", "With the run"],
  ["start", "When the cover starts"],
  ...Array.from({ length: 31 }, (_, index) => [`${index + 1}`, `Day ${index + 1} of the month`] as const),
]);

export function FrequencyField(bound: Bound<Frequency>) {
  return <Select label="Frequency" options={FREQUENCIES.map((one) => [one, words(one)])} {...bound} />;
}

export function CollectionDayField(bound: Bound<string>) {
  return <Select label="Collection day" options={[...COLLECTION_DAYS]} {...bound} />;
}

const rateOf = ({ premium, frequency }: Omit<RateView, "from">) => `${money(premium)} ${frequency}`;

export function Terms({ policy }: { policy: PolicyView }) {
  return (
    <Card title={policy.product ?? "Terms"}>
      <Facts
        facts={[
          ...policy.rates.map((rate): [string, string] => [
            rate.from ? `From ${day(rate.from)}` : "Premium",
            rateOf(rate),
          ]),
          ["Collected", policy.collectionDay && COLLECTION_DAYS.get(policy.collectionDay)],
          ["Starts", day(policy.startsOn)],
          ["Ends", policy.endsOn && day(policy.endsOn)],
          ["Paid outside", policy.paidOutsideUntil && `until ${day(policy.paidOutsideUntil)}`],
          ["Cooling-off", `until ${day(policy.coolingOffUntil)}`],
          ["Rail", policy.rail ? railTitle(policy.rail) : "None set up"],
        ]}
      />
    </Card>
  );
}

/** The book's word for taking a value away. */
const REMOVED = "(none)";

export function ChangeTerms({ policy }: { policy: PolicyView }) {
  const onFile = {
    frequency: policy.frequency,
    startsOn: policy.startsOn,
    paidUntil: policy.paidOutsideUntil ?? "",
    collectionDay: policy.collectionDay ?? "",
  };
  const [{ reason, ...typed }, field] = useFields({ ...onFile, premium: "", effectiveFrom: "", reason: "" });
  // Only what the person has changed is sent, so nothing that was on the page can undo a newer value.
  const changed = (name: keyof typeof onFile) => typed[name] !== onFile[name];
  const terms: NewTerms = {
    premium: typed.premium,
    frequency: changed("frequency") ? typed.frequency : null,
    effectiveFrom: typed.effectiveFrom || null,
    startsOn: (changed("startsOn") && typed.startsOn) || null,
    paidUntil: changed("paidUntil") ? typed.paidUntil || REMOVED : "",
    collectionDay: changed("collectionDay") ? typed.collectionDay || REMOVED : "",
  };
  return (
    <ProposalDialog
      wide
      title={`Change the terms: ${policy.id}`}
      verb="Change the terms"
      typed={terms}
      reason={reason}
      propose={() => ({ kind: "changePolicy", policy: policy.id, change: { kind: "terms", terms } })}
    >
      <p className="text-soft">
        Cover that is billed already is charged or credited. What you enter holds until the book says
        something new.
      </p>
      <div className="grid grid-cols-3 gap-3">
        <TextField
          label={`New premium in ${policy.premium.currency}`}
          hint={`On file: ${rateOf(policy)}`}
          {...field("premium")}
        />
        <FrequencyField {...field("frequency")} />
        <DateField label="Effective from" hint="If empty, the next instalment" {...field("effectiveFrom")} />
        <DateField label="Starts on" required {...field("startsOn")} />
        <DateField label="Paid outside Owed until" {...field("paidUntil")} />
        <CollectionDayField {...field("collectionDay")} />
      </div>
      <TextField label="Reason" required placeholder="It goes on the timeline" {...field("reason")} />
    </ProposalDialog>
  );
}
