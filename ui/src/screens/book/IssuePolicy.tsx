import { type Frequency, type RailName, SAVED_METHOD_RAILS } from "@/bindings";
import { DateField, Select, TextField, useFields } from "@/kit/Field";
import { go } from "@/lib/route";
import { useSession } from "@/lib/session";
import { correctionOf, NO_CORRECTION } from "@/screens/cases/AccountFields";
import { ProposalDialog } from "@/screens/confirm/Proposal";
import { railTitle } from "@/screens/lists/words";
import { CollectionDayField, FrequencyField } from "@/screens/policy/Terms";

const BLANK = {
  id: "",
  holder: "",
  product: "",
  premium: "",
  tax: "",
  bornOn: "",
  language: "",
  currency: "EUR",
  frequency: "monthly" as Frequency,
  startsOn: "",
  paidUntil: "",
  collectionDay: "",
  rail: "" as RailName | "",
};

export function IssuePolicy() {
  const { rails, defaultRail } = useSession();
  const [typed, field] = useFields(BLANK);
  const [account, accountField] = useFields(NO_CORRECTION);
  const form = {
    ...typed,
    startsOn: typed.startsOn || null,
    paidUntil: typed.paidUntil || null,
    bornOn: typed.bornOn || null,
    rail: typed.rail || null,
    account: correctionOf(account),
  };
  return (
    <ProposalDialog
      wide
      title="Issue a policy"
      verb="Issue the policy"
      typed={form}
      propose={() => ({ kind: "issuePolicy", form })}
      done={() => go({ screen: "policy", id: form.id.trim() })}
    >
      <div className="grid grid-cols-3 gap-3">
        <TextField label="Policy id" required {...field("id")} />
        <TextField label="Holder" required {...field("holder")} />
        <TextField label="Product" {...field("product")} />
        <TextField label="Premium per instalment" required placeholder="85.00" {...field("premium")} />
        <TextField label="Currency" required {...field("currency")} />
        <FrequencyField {...field("frequency")} />
        <DateField label="Starts on" required {...field("startsOn")} />
        <DateField label="Paid outside Owed until" {...field("paidUntil")} />
        <CollectionDayField {...field("collectionDay")} />
        <Select<RailName | "">
          label="Rail"
          options={[
            ["", defaultRail ? `Default (${railTitle(defaultRail)})` : "Default"],
            ...[...rails, "transfer"].map((rail) => [rail, railTitle(rail)] as const),
          ]}
          {...field("rail")}
        />
        <div className="col-span-2">
          <TextField label="IBAN" {...accountField("iban")} />
        </div>
        {SAVED_METHOD_RAILS.some((rail) => rail === (typed.rail || defaultRail)) ? (
          <>
            <TextField label="Stripe customer" {...accountField("stripeCustomer")} />
            <TextField label="Stripe payment method" {...accountField("stripePaymentMethod")} />
          </>
        ) : (
          <>
            <TextField label="Mandate id" {...accountField("mandateId")} />
            <DateField label="Mandate signed on" {...accountField("mandateSignedOn")} />
          </>
        )}
        <TextField label="Email address" {...accountField("email")} />
        <TextField label="Tax in the premium" {...field("tax")} />
        <DateField label="Born on" {...field("bornOn")} />
        <TextField label="Language of letters" placeholder="en, de, fr or nl" {...field("language")} />
      </div>
    </ProposalDialog>
  );
}
