import { skipToken, useQuery } from "@tanstack/react-query";
import { commands, type RailName } from "@/bindings";
import { Status } from "@/kit/Badge";
import { queries } from "@/lib/api";
import { useSession } from "@/lib/session";
import { railTitle } from "@/screens/lists/words";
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

/** Whether the rail's latest check in this window passed. It is undefined until there has been one. */
export function usePassed(rail: RailName): boolean | undefined {
  return useQuery<boolean>({ queryKey: ["rail check", rail], queryFn: skipToken, gcTime: Infinity }).data;
}

async function check(rail: RailName): Promise<string> {
  let passed = false;
  try {
    await commands.checkRail(rail);
    passed = true;
    return `${railTitle(rail)} is ready. No money was moved.`;
  } finally {
    queries.setQueryData(["rail check", rail], passed);
  }
}

export function RailStatus({ rail }: { rail: RailName }) {
  const { rails } = useSession();
  const passed = usePassed(rail);
  if (passed) return <Status tone="good">Ready</Status>;
  if (passed === false) return <Status tone="bad">Check failed</Status>;
  return <Status>{rails.includes(rail) ? "Saved, not checked" : "Not set up"}</Status>;
}

type Props = { rail: RailName; brief?: boolean; onDone?: () => void };

export function RailForm({ rail, ...rest }: Props) {
  return (
    <SettingsForm
      holds={(key) => belongsTo(rail, key)}
      verb="Save and check"
      check={() => check(rail)}
      {...rest}
    />
  );
}
