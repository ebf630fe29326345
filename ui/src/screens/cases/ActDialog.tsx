import { type ActKind, commands, type Offer, type RowView } from "@/bindings";
import { openDialog } from "@/kit/Dialog";
import { type Binder, useFields } from "@/kit/Field";
import { perform } from "@/kit/Form";
import type { Action } from "@/kit/Menu";
import { toast } from "@/kit/Toast";
import { money, month, sentence } from "@/lib/format";
import { useSession } from "@/lib/session";
import { ProposalDialog, ProposalForm } from "@/screens/confirm/Proposal";
import { amountOf, kindOf, nameOf } from "@/screens/lists/words";
import { ActFields, ReasonField } from "./ActFields";
import { ACTS, BLANK, type Typed } from "./acts";

type Props = { kind: ActKind; row: RowView; onDone?: (kind: ActKind) => void };

/** What the dialog and the form in a case's pane have in common. */
function useAct({ kind, row, onDone }: Props, { reason, ...typed }: Typed) {
  const { now } = useSession();
  const { label, verb = label, danger, action } = ACTS[kind];
  const propose = async () => ({
    kind: "act" as const,
    subject: row.subject,
    seen: null,
    action: await action({ ...typed, now, currency: row.currency }),
  });
  return { verb, danger, typed, reason, propose, done: () => onDone?.(kind) };
}

export function ActDialog(props: Props) {
  const { kind, row } = props;
  const { label, explains } = ACTS[kind];
  const [typed, field] = useFields(BLANK);
  return (
    <ProposalDialog title={label} {...useAct(props, typed)}>
      <p className="flex gap-3 rounded-md bg-side px-3 py-2">
        <span className="truncate font-medium">{nameOf(row)}</span>
        <span className="grow whitespace-nowrap text-soft">
          {kindOf(row)} {row.period && month(row.period)}
        </span>
        <span className="font-medium tabular-nums">{row.amountCents !== 0 && money(amountOf(row))}</span>
      </p>
      {explains && <p className="text-soft">{explains}</p>}
      <ActFields kind={kind} field={field} row={row} />
      <ReasonField kind={kind} field={field} />
    </ProposalDialog>
  );
}

type FormProps = Props & { typed: Typed; field: Binder<Typed>; whyNot?: Action["whyNot"] };

/** The form for a case's suggested fix. Key it by its kind. */
export function ActForm({ typed, field, whyNot, ...props }: FormProps) {
  return (
    <ProposalForm whyNot={whyNot} {...useAct(props, typed)}>
      <ActFields kind={props.kind} field={field} row={props.row} />
      <ReasonField kind={props.kind} field={field} />
    </ProposalForm>
  );
}

/** What may be done to a row, for buttons, a menu, keys and the palette. */
export function actionsOn(
  row: RowView,
  offers: Offer<ActKind>[],
  onDone?: Props["onDone"],
): (Action & { kind: ActKind })[] {
  return offers.map(({ kind, refusal }) => {
    const { label, key, action } = ACTS[kind];
    const atOnce = async () => {
      const { subject, version: seen } = row;
      const { message } = await commands.confirm(
        { kind: "act", subject, seen, action: await action({ ...BLANK, now: "", currency: "" }) },
        { since: null, digest: null, reason: "", answered: false },
      );
      toast(message);
      onDone?.(kind);
    };
    const harmless = kind === "claim" || kind === "wake";
    return {
      kind,
      label,
      keys: key ? [key] : undefined,
      whyNot: refusal && sentence(refusal.message),
      run: () =>
        harmless ? perform(atOnce()) : openDialog(<ActDialog kind={kind} row={row} onDone={onDone} />),
    };
  });
}
