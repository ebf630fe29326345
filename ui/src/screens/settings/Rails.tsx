import { commands, type RailName } from "@/bindings";
import { RAILS } from "@/screens/lists/words";
import { SettingsForm } from "./SettingsForm";

export const REAL_RAILS = [
  [
    "sepa",
    "SEPA",
    "Direct debit and credit transfer files, exchanged with your bank by hand or through two folders.",
  ],
  ["gateway", "Gateway", "Your own payment hub, over HTTPS."],
  ["stripe", "Stripe", "Saved cards and SEPA debits, through your Stripe account."],
] as const;

export function belongsTo(rail: RailName, key: string): boolean {
  return key.startsWith(`${rail}.`) || (rail === "sepa" && key.startsWith("creditor."));
}

type Props = { rail: RailName; brief?: boolean; onDone?: () => void };

export function RailForm({ rail, ...rest }: Props) {
  return (
    <SettingsForm
      holds={(key) => belongsTo(rail, key)}
      verb="Save and check"
      check={() => commands.checkRail(rail).then(() => `${RAILS[rail]} is ready. No money was moved.`)}
      {...rest}
    />
  );
}
