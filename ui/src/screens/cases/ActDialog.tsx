import { type ActionKind, commands, type Offer, type RowView } from "@/bindings";
import { openDialog } from "@/kit/Dialog";
import { type Binder, useFields } from "@/kit/Field";
import { perform } from "@/kit/Form";
import type { Action } from "@/kit/Menu";
import { toast } from "@/kit/Toast";
import { actionOf } from "@/lib/declared";
import { money, month, sentence } from "@/lib/format";
import { useSession } from "@/lib/session";
import { ProposalDialog, ProposalForm } from "@/screens/confirm/Proposal";
import { amountOf, kindOf, nameOf } from "@/screens/lists/words";
import { ActFields, ReasonField } from "./ActFields";
import { answered, BLANK, type Typed } from "./acts";

type Props = { kind: string; row: RowView; onDone?: (kind: ActionKind) => void };

/** What the dialog and the form in a case's pane have in common. */
function useAct({ kind: name, row, onDone }: Props, { reason, ...typed }: Typed) {
  const { now } = useSession();
  const kind = actionOf(name);
  const propose = async () => ({
    kind: "act" as const,
    subject: row.subject,
    seen: null,
    action: await answered(kind, typed, now, row.currency),
  });
  return {
    verb: kind.verb ?? kind.label,
    danger: kind.danger,
    typed,
    reason,
    propose,
    done: () => onDone?.(kind),
  };
}

export function ActDialog(props: Props) {
  const { kind, row } = props;
  const { label, explains } = actionOf(kind);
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
      <ReasonField kind={kind} field={field} row={row} />
    </ProposalDialog>
  );
}

type FormProps = Props & { typed: Typed; field: Binder<Typed>; whyNot?: Action["whyNot"] };

/** The form for a case's suggested fix. Key it by its kind. */
export function ActForm({ typed, field, whyNot, ...props }: FormProps) {
  return (
    <ProposalForm whyNot={whyNot} {...useAct(props, typed)}>
      <ActFields kind={props.kind} field={field} row={props.row} />
      <ReasonField kind={props.kind} field={field} row={props.row} />
    </ProposalForm>
  );
}

/** What may be done to a row, for buttons, a menu, keys and the palette. */
export function actionsOn(
  row: RowView,
  offers: Offer<string>[],
  onDone?: Props["onDone"],
): (Action & { kind: ActionKind })[] {
  return offers.map(({ kind: name, refusal }) => {
    const kind = actionOf(name);
    const { label, key } = kind;
    const atOnce = async () => {
      const { subject, version: seen } = row;
      const { message } = await commands.confirm(
        { kind: "act", subject, seen, action: await answered(kind, BLANK, "", row.currency) },
        { since: null, digest: null, reason: "", answered: false },
      );
      toast(message);
      onDone?.(kind);
    };
    const harmless = kind.reason === "notAsked" && !kind.explains && kind.asks.length === 0;
    return {
      kind,
      label,
      keys: key ? [key] : undefined,
      whyNot: refusal && sentence(refusal.message),
      run: () =>
        harmless ? perform(atOnce()) : openDialog(<ActDialog kind={name} row={row} onDone={onDone} />),
    };
  });
}
