import { useState } from "react";
import { type ClaimsReport, commands } from "@/bindings";
import { Actions } from "@/kit/Actions";
import { Link } from "@/kit/Button";
import { openDialog } from "@/kit/Dialog";
import { TextField, useFields } from "@/kit/Field";
import { Card, Figure, Page } from "@/kit/Page";
import { count, money, totals } from "@/lib/format";
import { go } from "@/lib/route";
import { barred, useSession } from "@/lib/session";
import { FileImport } from "@/screens/book/FileImport";
import { Findings } from "@/screens/book/Findings";
import { ProposalDialog } from "@/screens/confirm/Proposal";

export function Claims() {
  const session = useSession();
  const actions = [
    { label: "Show the payouts", run: () => go({ screen: "list", list: "payouts" }) },
    {
      label: "Enter a claim",
      keys: ["n"],
      primary: true,
      whyNot: barred(session, "workCases"),
      run: () => openDialog(<EnterClaim />),
    },
  ];
  return (
    <Page
      title="Claims"
      summary="An approved claim goes on the payout list, once for each claim id"
      actions={<Actions title="Claims" actions={actions} />}
    >
      <Card title="Import approved claims">
        <p className="text-soft">
          One claim a row, with claim_id, policy_id, amount, holder and iban. A claim that is already known is
          not paid again, and one with another amount or account is refused.
        </p>
        {barred(session, "import") ? (
          <p>Only an admin can import.</p>
        ) : (
          <FileImport
            name="claims"
            layoutOf={commands.claimsLayout}
            run={commands.importClaims}
            figures={(report) => <Counts report={report} />}
          />
        )}
      </Card>
    </Page>
  );
}

function Counts({ report }: { report: ClaimsReport }) {
  return (
    <>
      <div className="grid grid-cols-4 rounded-md bg-side px-3 py-2">
        <Figure label="New" value={count(report.new.count)} />
        <Figure label="Already known" value={count(report.unchanged)} />
        <Figure label="Refused" value={count(report.refused.count)} />
        <Figure label="To pay out" value={totals(report.new.totals)} />
      </div>
      {report.questions.length > 0 && (
        <Findings
          bad
          label="Claims to check"
          columns={[["Far above the premiums"]]}
          rows={report.questions.map((question) => [question])}
          unlisted={0}
        />
      )}
      {report.payments.length > 0 && (
        <Findings
          label="Claims to pay"
          columns={[["Claim"], ["Policy"], ["Payee"], ["IBAN", "17rem"], ["Amount", "8rem"]]}
          rows={report.payments.map(({ claim, policy, payee, iban, amount }) => [
            claim,
            policy,
            payee,
            iban,
            money(amount),
          ])}
          unlisted={report.new.count - report.payments.length}
        />
      )}
    </>
  );
}

function EnterClaim() {
  const [claim, field] = useFields({
    claimId: "",
    policyId: "",
    amount: "",
    currency: "",
    holder: "",
    iban: "",
    bic: "",
  });
  const [address, addressField] = useFields({ street: "", postcode: "", town: "", country: "" });
  const [abroad, setAbroad] = useState(false);
  const form = { ...claim, address };
  return (
    <ProposalDialog
      title="Enter an approved claim"
      verb="Pay the claim"
      typed={form}
      propose={() => ({ kind: "enterClaim", form })}
      done={({ subject }) => go({ screen: "row", subject })}
    >
      <div className="grid grid-cols-2 gap-3">
        <TextField label="Claim id" required {...field("claimId")} />
        <TextField label="Policy id" required {...field("policyId")} />
        <TextField label="Amount" required placeholder="420.00" {...field("amount")} />
        <TextField label="Currency" placeholder="The policy’s" {...field("currency")} />
      </div>
      <TextField label="Name on the account" required {...field("holder")} />
      <TextField label="IBAN" required {...field("iban")} />
      {abroad ? (
        <div className="grid grid-cols-2 gap-3">
          <TextField label="BIC" autoFocus {...field("bic")} />
          <TextField label="Street" {...addressField("street")} />
          <TextField label="Postcode" {...addressField("postcode")} />
          <TextField label="Town" {...addressField("town")} />
          <TextField label="Country" {...addressField("country")} />
        </div>
      ) : (
        <span className="text-xs">
          <Link onPress={() => setAbroad(true)}>BIC and address, for an account outside the EEA</Link>
        </span>
      )}
      <p className="text-soft">
        It is sent at once. On a team, a large amount or an account other than the policy’s waits for a
        supervisor.
      </p>
    </ProposalDialog>
  );
}
