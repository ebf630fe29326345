import type { Correction } from "@/bindings";
import { Link } from "@/kit/Button";
import { type Bound, DateField, TextField } from "@/kit/Field";
import { useDraft } from "@/lib/draft";

export const NO_CORRECTION = {
  iban: "",
  bic: "",
  holder: "",
  email: "",
  mandateId: "",
  mandateSignedOn: "",
  stripeCustomer: "",
  stripePaymentMethod: "",
  street: "",
  postcode: "",
  town: "",
  country: "",
};

type TypedAccount = typeof NO_CORRECTION;
type Name = keyof TypedAccount;

/** A field that is left empty stays as it is. */
export function correctionOf({
  street,
  postcode,
  town,
  country,
  mandateSignedOn,
  ...rest
}: TypedAccount): Correction {
  return { ...rest, mandateSignedOn: mandateSignedOn || null, address: { street, postcode, town, country } };
}

const LABELS: Record<Name, string> = {
  iban: "New IBAN",
  bic: "BIC",
  holder: "Name on the account",
  email: "Email address",
  mandateId: "Mandate id",
  mandateSignedOn: "Mandate signed on",
  stripeCustomer: "Stripe customer",
  stripePaymentMethod: "Stripe payment method",
  street: "Street",
  postcode: "Postcode",
  town: "Town",
  country: "Country code",
};

const FIRST_BY_FIX: Record<string, Name[]> = {
  correct_mandate: ["mandateId", "mandateSignedOn"],
  correct_card: ["stripePaymentMethod"],
  correct_email: ["email"],
  correct_address: ["street", "postcode", "town", "country"],
  state_refund: ["iban", "holder"],
};

const FIRST_BY_CAUSE: Record<string, Name[]> = {
  address_needed: ["town", "country", "bic"],
  bic_needed: ["bic"],
  estate_account_needed: ["iban", "holder"],
  name_unusable: ["holder"],
};

type Props = {
  field: (name: Name) => Bound<string>;
  /** What is wrong decides which fields come first. The others are one click away. */
  cause?: { fix: string; code: string } | null;
  autoFocus?: boolean;
};

export function AccountFields({ field, cause, autoFocus }: Props) {
  const [all, setAll] = useDraft("all fields", false);
  const first = (cause && (FIRST_BY_CAUSE[cause.code] ?? FIRST_BY_FIX[cause.fix])) ?? ["iban"];
  // What was typed under an earlier cause would be sent too, so it stays in sight.
  const others = (Object.keys(LABELS) as Name[]).filter(
    (name) => !first.includes(name) && (all || field(name).value),
  );
  return (
    <div
      className={`relative grid grid-cols-2 gap-x-3 gap-y-2 ${first.length === 1 ? "[&>div:first-of-type]:col-span-2" : ""}`}
    >
      {/* In front of the fields, so that Tab goes straight from the IBAN to the reason. */}
      <span className="absolute top-0 right-0 text-xs">
        {!all && <Link onPress={() => setAll(() => true)}>More fields</Link>}
      </span>
      {[...first, ...others].map((name, index) => {
        const Field = name === "mandateSignedOn" ? DateField : TextField;
        const label =
          name === "iban" && cause?.code === "estate_account_needed" ? "The estate’s IBAN" : LABELS[name];
        return <Field key={name} label={label} autoFocus={autoFocus && index === 0} {...field(name)} />;
      })}
    </div>
  );
}
