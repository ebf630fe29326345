import { useEffect, useEffectEvent, useState } from "react";
import { type BulkRefusals, type BulkReport, commands, type Planned, type Selection } from "@/bindings";
import { Button } from "@/kit/Button";
import { closeDialog, Dialog } from "@/kit/Dialog";
import { Checkbox, useFields } from "@/kit/Field";
import { Form } from "@/kit/Form";
import { Notice, ProblemNotice } from "@/kit/Notice";
import { Figure } from "@/kit/Page";
import { Progress } from "@/kit/Progress";
import { actionOf } from "@/lib/declared";
import { count, plural, sentence, totals } from "@/lib/format";
import { useSession } from "@/lib/session";
import { Movements } from "@/screens/confirm/Movements";
import { ActFields, ReasonField } from "./ActFields";
import { answered, asks, BLANK } from "./acts";

type Props = { kind: string; selection: Selection; onDone?: () => void };

/** Fixes the exact set, has the person confirm its count and total, acts on just that set, and reports each refusal. */
export function Bulk({ kind, selection, onDone }: Props) {
  const act = actionOf(kind);
  const { now } = useSession();
  const [typed, field] = useFields(BLANK);
  const [plan, setPlan] = useState<Planned & { notPaid: boolean }>();
  const [report, setReport] = useState<BulkReport>();
  const [thrown, setThrown] = useState<unknown>();
  const asksFirst = act.asks.some((ask) => !["notPaid", "settlement", "always"].includes(ask.kind));
  const makePlan = async (notPaid = false) => {
    setThrown(undefined);
    const action = await answered(act, { ...typed, notPaid }, now, "");
    setPlan({ ...(await commands.planBulk(selection, action)), notPaid });
  };
  const unknown =
    plan?.notPaid || plan?.report.refused.causes.some(([{ code }]) => code === "OutcomeUnknown");
  const planAtOnce = useEffectEvent(() => asksFirst || makePlan().catch(setThrown));
  useEffect(() => void planAtOnce(), []);

  const cancel = <Button onPress={closeDialog}>Cancel</Button>;
  const finish = (outcome: BulkReport) => {
    setReport(outcome);
    onDone?.();
  };
  const rows = plan?.report.done.count ?? 0;
  return (
    <Dialog title={`${act.label} in bulk`} step={report ? "report" : plan ? "confirm" : "plan"}>
      {plan && report ? (
        <Outcome plan={plan.report} report={report} />
      ) : plan ? (
        <Form
          key="confirm"
          verb={`${act.label}: ${plural(rows, "row")}`}
          danger={act.danger}
          whyNot={rows === 0 && "It applies to none of the selected rows."}
          submit={() => commands.actInBulk(plan.id, typed.reason)}
          done={finish}
          beside={cancel}
          working={<Progress label="Working through the rows…" />}
        >
          <div className="grid grid-cols-2 rounded-md bg-side px-3 py-2">
            <Figure label="Rows" value={count(rows)} />
            <Figure label="Total" value={totals(plan.report.done.totals)} />
          </div>
          <Movements movements={plan.report.movements} />
          {act.explains && <p className="text-soft">For each: {act.explains}</p>}
          {plan.report.skipped > 0 && (
            <Notice>{plural(plan.report.skipped, "row needs", "rows need")} no change.</Notice>
          )}
          <Refusals title="Left out" refused={plan.report.refused} />
          {/* The first field gets the focus, and a space typed there must not tick the statement below. */}
          <ReasonField kind={kind} field={field} />
          {unknown && asks(act, "notPaid") && (
            <Checkbox
              label="The bank confirms that none of these was paid"
              hint="Only payments that may have left before a restore can be stated together."
              value={plan.notPaid}
              onChange={(notPaid) => void makePlan(notPaid).catch(setThrown)}
            />
          )}
          {thrown !== undefined && <ProblemNotice thrown={thrown} />}
        </Form>
      ) : asksFirst ? (
        <Form
          key="ask"
          verb="Continue"
          submit={() => makePlan()}
          beside={cancel}
          working={<Progress label="Checking each row…" />}
        >
          <ActFields kind={kind} field={field} />
        </Form>
      ) : thrown ? (
        <ProblemNotice thrown={thrown} />
      ) : (
        <Progress label="Checking each row…" />
      )}
    </Dialog>
  );
}

function Outcome({ plan, report }: { plan: BulkReport; report: BulkReport }) {
  return (
    <>
      <div className="grid grid-cols-3 rounded-md bg-side px-3 py-2">
        <Figure label="Done" value={count(report.done.count)}>
          {totals(report.done.totals)}
        </Figure>
        <Figure label="Skipped" value={count(plan.skipped + report.skipped)} />
        <Figure label="Refused" value={count(plan.refused.count + report.refused.count)} />
      </div>
      {report.awaitingApproval > 0 && (
        <Notice>
          {plural(report.awaitingApproval, "of them waits", "of them wait")} for a second person to approve.
        </Notice>
      )}
      <Refusals title="Refused" refused={report.refused} />
      <Refusals title="Left out" refused={plan.refused} />
      <div className="flex justify-end">
        <Button look="primary" autoFocus onPress={closeDialog}>
          Done
        </Button>
      </div>
    </>
  );
}

const NAMED_AT_ONCE_MAX = 5;

function Refusals({ title, refused }: { title: string; refused: BulkRefusals }) {
  return refused.causes.map(([{ code, message }, rows]) => {
    const named = refused.rows.filter(([, refusal]) => refusal.code === code);
    // One code can have several reasons: two colleagues may each have changed a row.
    const alike = named.every(([, refusal]) => refusal.message === message);
    const lines = named.map(([id, refusal]) => (alike ? id : `${id}: ${sentence(refusal.message)}`));
    return (
      <Notice key={code} tone="warn">
        <details open={rows <= NAMED_AT_ONCE_MAX}>
          <summary>
            <strong className="font-semibold">
              {title}: {plural(rows, "row")}.
            </strong>{" "}
            {alike ? sentence(message) : "Each has its own reason."}
          </summary>
          <p className="mt-1 whitespace-pre-line text-xs">
            {lines.join("\n")}
            {rows > named.length && `\nand ${count(rows - named.length)} more`}
          </p>
        </details>
      </Notice>
    );
  });
}
