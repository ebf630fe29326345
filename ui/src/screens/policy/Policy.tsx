import { useQuery } from "@tanstack/react-query";
import { commands, type PolicyAct, type PolicyPage, type PolicyStatus, type PolicyView } from "@/bindings";
import { ActionButtons } from "@/kit/Actions";
import { Badge, type Tone } from "@/kit/Badge";
import { openDialog } from "@/kit/Dialog";
import { type Action, asShortcut } from "@/kit/Menu";
import { Loaded } from "@/kit/Notice";
import { Card, Facts, Page } from "@/kit/Page";
import { day, words } from "@/lib/format";
import { barred, useSession } from "@/lib/session";
import { useShortcuts } from "@/lib/shortcuts";
import { Iban } from "@/screens/cases/Iban";
import { Story } from "@/screens/cases/Story";
import { Account } from "./Account";
import { actionsOnPolicy } from "./changes";
import { Erase } from "./Erase";
import { OtherRows, Premiums } from "./Payments";
import { Terms } from "./Terms";

export const STATUS_TONES: Record<PolicyStatus, Tone> = {
  in_force: "good",
  lapsed: "warn",
  ended: "plain",
  cancelled: "plain",
};
const AT_HAND: PolicyAct[] = ["correct", "hold", "release"];

export function Policy({ id }: { id: string }) {
  const query = useQuery({ queryKey: ["policy", id], queryFn: () => commands.policyPage(id), gcTime: 0 });
  const page = query.error ? undefined : query.data;
  const policy = page?.policy;
  const summary = policy && (
    <>
      <span className="truncate">{policy.id}</span>
      <Badge tone={STATUS_TONES[policy.standing]}>{words(policy.standing)}</Badge>
      {policy.died && <Badge>Holder has died</Badge>}
      {policy.held && <Badge tone="warn">On hold</Badge>}
    </>
  );
  return (
    <Page
      title={policy?.account?.holder ?? "Policy"}
      summary={summary}
      actions={page && <Actions page={page} />}
    >
      <Loaded query={query}>
        {(page) => (
          <div className="grid grid-cols-[minmax(0,5fr)_minmax(0,3fr)] items-start gap-6">
            <div className="flex flex-col gap-4">
              <Account policy={page.policy} />
              <div className="grid grid-cols-[minmax(0,5fr)_minmax(0,6fr)] gap-4">
                <Terms policy={page.policy} />
                <PaymentDetails policy={page.policy} />
              </div>
              <Premiums page={page} />
              <OtherRows rows={page.policy.otherRows} />
            </div>
            <div className="flex flex-col gap-4">
              <section className="flex flex-col gap-1 rounded-lg bg-side px-4 py-3">
                <h2 className="font-semibold">What comes next</h2>
                {[...new Set(page.policy.next)].map((next) => (
                  <p key={next}>{next}</p>
                ))}
              </section>
              <Story subject={page.policy.subject} entries={page.policy.story} />
            </div>
          </div>
        )}
      </Loaded>
    </Page>
  );
}

function Actions({ page }: { page: PolicyPage }) {
  const erase = {
    kind: "erase",
    label: "Erase personal data",
    whyNot: barred(useSession(), "configure"),
    run: () => openDialog(<Erase id={page.policy.id} />),
  };
  const actions: (Action & { kind: string })[] = [...actionsOnPolicy(page), erase];
  useShortcuts("This policy", actions.map(asShortcut));
  const atHand = actions.filter(({ kind }) => AT_HAND.some((handy) => handy === kind));
  return <ActionButtons actions={atHand} others={actions.filter((action) => !atHand.includes(action))} />;
}

function PaymentDetails({ policy: { account, subject } }: { policy: PolicyView }) {
  if (!account)
    return <Card title="Payment details">This policyholder’s personal data has been erased.</Card>;
  const { address, mandateId, mandateSignedOn, maskedIban } = account;
  return (
    <Card title="Payment details">
      <Facts
        facts={[
          ["IBAN", maskedIban ? <Iban key="iban" subject={subject} masked={maskedIban} /> : "None on file"],
          ["BIC", account.bic],
          ["Name", account.nameOnAccount],
          ["Mandate", [mandateId, mandateSignedOn && day(mandateSignedOn)].filter(Boolean).join(", ")],
          ["Stripe", [account.stripeCustomer, account.stripePaymentMethod].filter(Boolean).join(", ")],
          ["Email", account.email],
          [
            "Address",
            [address?.street, address?.postcode, address?.town, address?.country].filter(Boolean).join(", "),
          ],
        ]}
      />
    </Card>
  );
}
