import { useRef } from "react";
import { type ActKind, commands, type Offer, type RowView } from "@/bindings";
import { openDialog } from "@/kit/Dialog";
import { useFields } from "@/kit/Field";
import { FormDialog, perform } from "@/kit/Form";
import type { Action } from "@/kit/Menu";
import { toast } from "@/kit/Toast";
import { problemOf } from "@/lib/api";
import { money, sentence } from "@/lib/format";
import { useSession } from "@/lib/session";
import { amountOf, kindOf } from "@/screens/lists/words";
import { ActFields, ReasonField } from "./ActFields";
import { ACTS, BLANK, type Typed } from "./acts";

/**
 * Sends an act with the version of the row that the person saw. Once the core has refused it and said what changed,
 * they have seen that too, so the next try goes against the row as it then stands.
 */
export function useAct(row: RowView) {
  const { now } = useSession();
  const seen = useRef(row.version);
  const catchUp = async () => {
    seen.current = (await commands.openRow(row.subject)).row.version;
  };
  const send = async (kind: ActKind, typed: Typed) => {
    const action = await ACTS[kind].action({ ...typed, now, currency: row.currency });
    try {
      await commands.act(row.subject, seen.current, action, typed.reason);
    } catch (thrown) {
      if (problemOf(thrown).code === "CaseChanged") await catchUp();
      throw thrown;
    }
  };
  return { send, catchUp };
}

type Props = { kind: ActKind; row: RowView; onDone?: (kind: ActKind) => void };

export function ActDialog({ kind, row, onDone }: Props) {
  const { label, explains, danger, done } = ACTS[kind];
  const [typed, field] = useFields(BLANK);
  const { send } = useAct(row);
  const finish = () => {
    toast(done);
    onDone?.(kind);
  };
  return (
    <FormDialog
      title={label}
      verb={VERBS[kind] ?? label}
      danger={danger}
      submit={() => send(kind, typed)}
      done={finish}
    >
      <p className="flex gap-3 rounded-md bg-side px-3 py-2">
        <span className="truncate font-medium">{row.holder ?? row.id}</span>
        <span className="grow whitespace-nowrap text-soft">
          {kindOf(row)} {row.period}
        </span>
        <span className="font-medium tabular-nums">{row.amountCents !== 0 && money(amountOf(row))}</span>
      </p>
      {explains && <p className="text-soft">{explains}</p>}
      <ActFields kind={kind} field={field} row={row} />
      <ReasonField kind={kind} field={field} />
    </FormDialog>
  );
}

/** Where an act's name is not what its button should say. */
export const VERBS: Partial<Record<ActKind, string>> = {
  settleElsewhere: "Close as settled",
  note: "Add the note",
};

/** What may be done to a row, for buttons, a menu, keys and the palette. */
export function actionsOn(
  row: RowView,
  offers: Offer<ActKind>[],
  onDone?: Props["onDone"],
): (Action & { kind: ActKind })[] {
  return offers.map(({ kind, refusal }) => {
    const { label, key, done, action } = ACTS[kind];
    const atOnce = async () => {
      await commands.act(row.subject, row.version, await action({ ...BLANK, now: "", currency: "" }), "");
      onDone?.(kind);
    };
    const harmless = kind === "claim" || kind === "wake";
    return {
      kind,
      label,
      keys: key ? [key] : undefined,
      whyNot: refusal && sentence(refusal.message),
      run: () =>
        harmless ? perform(atOnce(), done) : openDialog(<ActDialog kind={kind} row={row} onDone={onDone} />),
    };
  });
}
