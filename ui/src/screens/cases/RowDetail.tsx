import { useQuery } from "@tanstack/react-query";
import { type ReactNode, useEffect, useRef, useState } from "react";
import { type ActionKind, type CaseView, commands, type RowView } from "@/bindings";
import { ActionButtons } from "@/kit/Actions";
import { Badge } from "@/kit/Badge";
import { Link } from "@/kit/Button";
import { openDialog } from "@/kit/Dialog";
import { focusFirstField, useFields } from "@/kit/Field";
import { type Action, asShortcut } from "@/kit/Menu";
import { Facts } from "@/kit/Page";
import { DraftScope, forgetDrafts } from "@/lib/draft";
import { day, money, month, span } from "@/lib/format";
import { go } from "@/lib/route";
import { useSession } from "@/lib/session";
import { useShortcuts } from "@/lib/shortcuts";
import { amountOf, kindOf, nameOf, railTitle, STATES } from "@/screens/lists/words";
import { Letter, SentLetters } from "@/screens/notices/Letter";
import { ActForm, actionsOn } from "./ActDialog";
import { BLANK } from "./acts";
import { Iban } from "./Iban";
import { Working } from "./Working";

/** Nothing is kept once it is off screen, so a row never opens on an old version of itself. */
export function useRow(subject: string, keepLast = false) {
  return useQuery({
    queryKey: ["row", subject],
    queryFn: () => commands.openRow(subject),
    placeholderData: (last) => (keepLast ? last : undefined),
    gcTime: 0,
  });
}

type Props = {
  view: CaseView;
  /** Grows each time the person asks for the form. */
  focusAsked?: number;
  onFinished?: () => void;
};

const AT_HAND = 3;

/** One row: what it is, what is wrong, the form for the suggested fix, and all else that may be done. Key it by subject. */
export function RowDetail(props: Props) {
  return (
    <DraftScope value={props.view.row.subject}>
      <Detail {...props} />
    </DraftScope>
  );
}

function Detail({ view, focusAsked, onFinished }: Props) {
  const { row, offers } = view;
  const [typed, field, reset] = useFields(BLANK);
  // Once the cursor is in it the form stays, whatever becomes of the case, so that a refusal can explain.
  const [entered, setEntered] = useState<string>();
  const form = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (focusAsked) focusFirstField(form.current);
  }, [focusAsked]);

  const did = (done: ActionKind) => {
    if (done.stays) return;
    setEntered(undefined);
    reset();
    forgetDrafts(row.subject);
    onFinished?.();
  };
  const actions = actionsOn(row, offers, did);
  const fix = fixOf(row);
  const kind =
    entered ?? actions.find(({ kind }) => kind.name === fix || kind.formFor.includes(fix))?.kind.name;
  const inline = actions.find((action) => action.kind.name === kind);
  const { policy } = row;
  useShortcuts("This row", [
    inline && asShortcut({ ...inline, run: () => focusFirstField(form.current) }),
    !!policy && { keys: ["p"], label: "Open the policy", run: () => go({ screen: "policy", id: policy }) },
  ]);

  return (
    <div className="flex flex-col gap-3">
      <Heading row={row} />
      {row.list === "receipts" && row.about && <p className="wrap-anywhere">“{row.about}”</p>}
      {(kind || row.cause || view.working.length > 0) && (
        <div
          ref={form}
          onFocusCapture={() => setEntered(kind)}
          className="flex flex-col gap-2.5 rounded-lg border bg-side p-3"
        >
          <Cause row={row} />
          <Working steps={view.working} total={amountOf(row)} />
          {kind && (
            <ActForm
              key={kind}
              kind={kind}
              row={row}
              typed={typed}
              field={field}
              whyNot={inline?.whyNot}
              onDone={did}
            />
          )}
        </div>
      )}
      <OtherActions row={row} others={actions.filter((action) => action !== inline)} />
      <Particulars view={view} />
    </div>
  );
}

const fixOf = (row: RowView) => (row.lane === "attention" && row.cause?.fix) || "";

function OtherActions({ row, others }: { row: RowView; others: ReturnType<typeof actionsOn> }) {
  const printing = [...printLetter(row, others), ...showSent(row)];
  const rank = ({ kind }: { kind: ActionKind }) => (kind.buttonFor.includes(fixOf(row)) ? -1 : kind.button);
  const handy = others.filter((it) => rank(it) !== null).sort((a, b) => Number(rank(a)) - Number(rank(b)));
  const atHand = [...printing, ...handy].slice(0, AT_HAND);
  const more = others.filter((action) => !atHand.includes(action));
  useShortcuts("This row", [...printing, ...others].map(asShortcut));
  return (
    <div className="flex flex-wrap gap-1.5">
      <ActionButtons small actions={atHand} others={more} />
    </div>
  );
}

/** A case keeps its few buttons for what must be done, unless it is the lapse that rests on the letters. */
function showSent({ subject, state, reason }: RowView): Action[] {
  const hasGone =
    ["done", "waiting", "postponed", "withdrawn"].includes(state) || reason === "lapse_deadline_passed";
  const run = () => openDialog(<SentLetters subject={subject} />);
  return subject.startsWith("notice:") && hasGone ? [{ label: "Show what was sent", run }] : [];
}

/** A notice that can be marked as posted can be printed first. */
function printLetter(row: RowView, actions: ReturnType<typeof actionsOn>): Action[] {
  return actions
    .filter(({ kind }) => kind.name === "posted")
    .map((markPosted) => ({
      label: "Print the letter",
      keys: ["l"],
      whyNot: markPosted.whyNot,
      run: () => openDialog(<Letter subject={row.subject} markPosted={markPosted} />),
    }));
}

function Heading({ row }: { row: RowView }) {
  const { now } = useSession();
  const [state, tone] = STATES[row.state];
  const { policy } = row;
  return (
    <div className="flex flex-col gap-1">
      <div className="flex items-baseline justify-between gap-3 font-semibold text-base">
        <h2 className="wrap-anywhere line-clamp-2">{nameOf(row)}</h2>
        <span className="whitespace-nowrap tabular-nums">
          {row.amountCents !== 0 && money(amountOf(row))}
        </span>
      </div>
      <div className="flex flex-wrap items-center gap-x-1.5 gap-y-1 text-soft">
        <span className="wrap-anywhere grow">
          {kindOf(row)}
          {policy && (
            <>
              {" of "}
              <Link onPress={() => go({ screen: "policy", id: policy })}>{policy}</Link>
            </>
          )}
        </span>
        {row.overdue && row.lateAt && <Badge tone="bad">{span(row.lateAt, now)} late</Badge>}
        <Badge tone={tone}>
          {row.snoozedUntil
            ? "Snoozed"
            : row.state === "needs_attention" && row.assignee
              ? `With ${row.assignee}`
              : state}
        </Badge>
      </div>
    </div>
  );
}

function Cause({ row: { cause, lane, state } }: { row: RowView }) {
  return (
    cause && (
      <div>
        <h3 className="font-semibold">
          {cause.title} <span className="font-normal text-soft">{cause.railCode}</span>
        </h3>
        {(lane === "attention" || state === "joined_late") && <p className="text-soft">{cause.advice}</p>}
      </div>
    )
  );
}

function Particulars({ view: { row, account, message, details } }: { view: CaseView }) {
  const pays = row.list === "payouts";
  const due = row.period ? `${day(row.dueAt)}, for ${month(row.period)}` : day(row.dueAt);
  return (
    <Facts
      facts={[
        ...details.map(([label, text]): [string, ReactNode] => [
          label,
          <span key={label} className="block max-h-48 overflow-y-auto whitespace-pre-line">
            {text}
          </span>,
        ]),
        ["Payee", pays && account?.nameOnAccount],
        [
          "Account",
          account?.maskedIban && <Iban key="iban" subject={row.subject} masked={account.maskedIban} />,
        ],
        ["In the name of", !pays && account?.nameOnAccount !== account?.holder && account?.nameOnAccount],
        ["Card", account?.stripePaymentMethod],
        ["Mandate", row.cause?.fix === "correct_mandate" && account?.mandateId],
        ["Email", row.cause?.fix === "correct_email" && account?.email],
        ["Due", due],
        ["Id", pays && row.id],
        ["Rail", row.rail && railTitle(row.rail)],
        [
          "Message",
          message && (
            <code key="message" className="whitespace-pre-wrap text-xs">
              {message}
            </code>
          ),
        ],
      ]}
    />
  );
}
