import { commands, type PolicyView, type RowView, type Statement, type StatementLine } from "@/bindings";
import { Button, Link } from "@/kit/Button";
import { openDialog } from "@/kit/Dialog";
import { Latest } from "@/kit/Latest";
import { Notice } from "@/kit/Notice";
import { Card, Figure } from "@/kit/Page";
import { count, day, days, money } from "@/lib/format";
import { go } from "@/lib/route";
import { SaveTable } from "@/screens/lists/Export";
import { amountOf } from "@/screens/lists/words";

const LINES_AT_FIRST = 8;
const UNDECIDED_NAMED = 3;

/** What the holder owes or is owed, and each charge, payment and credit that led there. */
export function Account({ policy }: { policy: PolicyView }) {
  const { id, statement } = policy;
  if (!statement) {
    return <Notice tone="bad">The account could not be read. A verification of the store says why.</Notice>;
  }
  const exporting = (
    <SaveTable
      title={`Export the statement: ${id}`}
      name={`statement-${id.replaceAll(/[^\w-]/g, "-")}`}
      holds="every line of the account, the oldest first"
      save={(path, replace) => commands.exportAccount(id, path, replace)}
    />
  );
  const exportIt = (
    <Button small onPress={() => openDialog(exporting)}>
      Export the statement
    </Button>
  );
  return (
    <Card flush title="Account" actions={statement.lines.length > 0 && exportIt}>
      <div className="flex flex-col gap-3 px-4 pb-3">
        <Figures policy={policy} statement={statement} />
        <Waiting policy={policy} statement={statement} />
      </div>
      <Latest name="lines" items={statement.lines.toReversed()} atFirst={LINES_AT_FIRST}>
        {(lines) => lines.length > 0 && <Lines lines={lines} own={policy.subject} />}
      </Latest>
    </Card>
  );
}

function Figures({ policy: { nextPremium, held }, statement }: { policy: PolicyView; statement: Statement }) {
  const { balanceCents, currency, paidUntil } = statement;
  return (
    <div className="grid grid-cols-[repeat(3,auto)] gap-3">
      <Figure label="Balance" value={money({ cents: balanceCents, currency })}>
        {balanceCents === 0
          ? "Nothing to pay"
          : balanceCents > 0
            ? "The holder owes this"
            : "Owed to the holder"}
      </Figure>
      <Figure label="Paid until" value={paidUntil ? day(paidUntil) : "–"} />
      <Figure label="Next premium" value={nextPremium ? money(nextPremium.amount) : "None"}>
        {nextPremium && `Due on ${day(nextPremium.dueOn)}${held ? ", on hold" : ""}`}
      </Figure>
    </div>
  );
}

/** Credits to refund, and cover to bill or not. */
function Waiting({
  policy,
  statement: { undecided, currency },
}: {
  policy: PolicyView;
  statement: Statement;
}) {
  const rows = [...policy.premiums.map(({ row }) => row), ...policy.otherRows];
  const credits = rows.filter(({ list, lane }) => list === "credits" && lane !== "closed");
  const oldest = rows.findLast(({ state }) => state === "joined_late");
  const open = ({ subject }: RowView) => (
    <Button small onPress={() => go({ screen: "row", subject })}>
      Open
    </Button>
  );
  return (
    <>
      {credits.map((row) => (
        <Notice key={row.subject} tone="warn" action={open(row)}>
          A credit of {money(amountOf(row))} waits to be refunded.
        </Notice>
      ))}
      {undecided.length > 0 && (
        <Notice tone="warn" action={oldest && open(oldest)}>
          <p>An admin has yet to decide on this cover, which is not in the balance:</p>
          {undecided.slice(0, UNDECIDED_NAMED).map(({ cover, cents }) => (
            <p key={cover.from}>
              {money({ cents, currency })} for {days(cover)}
            </p>
          ))}
          {undecided.length > UNDECIDED_NAMED && <p>and {count(undecided.length - UNDECIDED_NAMED)} more</p>}
        </Notice>
      )}
    </>
  );
}

function Lines({ lines, own }: { lines: StatementLine[]; own: string }) {
  return (
    <table aria-label="Account" className="w-full text-left [&_:is(td,th)]:px-2 [&_:is(td,th)]:py-1.5">
      <thead className="border-t bg-side text-soft text-xs [&_th]:font-medium">
        <tr>
          <th className="w-0 pl-4!">Date</th>
          <th>Entry and cover</th>
          <th className="w-0 text-right">Amount</th>
          <th className="w-0 pr-4! text-right">Balance</th>
        </tr>
      </thead>
      <tbody>
        {lines.map(({ date, text, kind, cover, subject, amountCents, balanceCents, currency }, index) => (
          <tr key={index} className="whitespace-nowrap border-t align-baseline">
            <td className="pl-4! text-soft">{day(date)}</td>
            <td className="wrap-anywhere whitespace-normal">
              <span className="mr-1">
                {subject === own ? text : <Link onPress={() => go({ screen: "row", subject })}>{text}</Link>}
              </span>{" "}
              {/* A payment's cover is that of its premium, which stands close by. */}
              {cover && kind !== "payment" && kind !== "return" && (
                <span className="whitespace-nowrap text-soft text-xs">{days(cover)}</span>
              )}
            </td>
            <td className="text-right tabular-nums">{money({ cents: amountCents, currency })}</td>
            <td className="pr-4! text-right text-soft tabular-nums">
              {money({ cents: balanceCents, currency })}
            </td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}
