import { useQuery } from "@tanstack/react-query";
import { commands, PROVIDERS, type RowView } from "@/bindings";
import { type Binder, type Bound, Checkbox, DateField, Segments, Select, TextField } from "@/kit/Field";
import { actionOf } from "@/lib/declared";
import { day, money } from "@/lib/format";
import { useSession } from "@/lib/session";
import { railTitle } from "@/screens/lists/words";
import { PolicyField } from "@/screens/receipts/PolicyField";
import { AccountFields } from "./AccountFields";
import { asks, type Typed } from "./acts";

const SNOOZES = [
  ["1", "A day"],
  ["3", "Three days"],
  ["7", "A week"],
  ["14", "Two weeks"],
  ["30", "A month"],
] as const;

type Props = { kind: string; field: Binder<Typed>; row?: RowView };

/** What an act asks besides its reason. */
export function ActFields({ kind: name, field, row }: Props) {
  const kind = actionOf(name);
  const date = kind.asks.find((ask) => "label" in ask);
  return (
    <>
      {asks(kind, "policy") && row && <PolicyField subject={row.subject} {...field("policy")} />}
      {asks(kind, "amount", "optionalAmount") && (
        <TextField
          label={`Amount in ${row?.currency}`}
          required={asks(kind, "amount")}
          {...field("amount")}
        />
      )}
      {asks(kind, "account") && <AccountFields field={field} cause={row?.cause} />}
      {asks(kind, "email") && <TextField label="Email address" required {...field("email")} />}
      {date && <DateField label={date.label} required {...field("date")} />}
      {asks(kind, "days") && <Segments label="Snooze for" options={SNOOZES} {...field("days")} />}
      {asks(kind, "colleague") && <Colleague {...field("to")} />}
      {asks(kind, "payment") && row && <Payment subject={row.subject} {...field("payment")} />}
      {asks(kind, "provider") && <Provider {...field("provider")} />}
      {asks(kind, "always") && row && (
        <Checkbox
          label="Always, for this payer"
          hint="Undoing one of their receipts ends that."
          {...field("always")}
        />
      )}
      {asks(kind, "notPaid") && row?.outcomeUnknown && (
        <Checkbox
          required
          label="The provider or bank confirms that it was not paid"
          hint="If it was paid, close the case as settled elsewhere instead."
          {...field("notPaid")}
        />
      )}
    </>
  );
}

/** What is known of a payment outside Owed. It stands below the reason, which alone is needed. */
function Settlement({ field, row }: { field: Binder<Typed>; row: RowView }) {
  return (
    <div className="grid grid-cols-3 gap-2">
      <TextField label={`Paid, in ${row.currency}`} placeholder="All of it" {...field("amount")} />
      <DateField label="Paid on" {...field("date")} />
      <TextField label="Reference" {...field("reference")} />
    </div>
  );
}

function Provider(bound: Bound<string>) {
  const options = PROVIDERS.map((rail) => [rail, railTitle(rail)] as const);
  const isRehearsal = useSession().kind !== "live";
  const offered = options.filter(([rail]) => isRehearsal || rail !== "rehearsal");
  return <Select label="Provider" options={[["", "Choose one"], ...offered]} {...bound} />;
}

/** One of the payments that a return fits. Where the bank's entry points to none, its id is typed. */
function Payment({ subject, ...bound }: Bound<string> & { subject: string }) {
  const label = "The payment that came back";
  const candidates = useQuery({
    queryKey: ["row", subject],
    queryFn: () => commands.openRow(subject),
    gcTime: 0,
  }).data?.candidates;
  if (!candidates?.length)
    return <TextField label={label} required placeholder="collection-P1-2027-01" {...bound} />;
  const options = candidates.map(
    ({ id, policy, amount, dueAt }) => [id, `${policy} · ${money(amount)} · due ${day(dueAt)}`] as const,
  );
  return <Select label={label} options={[["", "Choose one"], ...options]} {...bound} />;
}

/** A store for one person knows no logins, so there a name is typed. */
function Colleague(bound: Bound<string>) {
  const { team } = useSession();
  const { data: members } = useQuery({ queryKey: ["members"], queryFn: commands.members, enabled: team });
  if (!team)
    return <TextField label="Assign to" hint="Leave it empty to put it back for anyone." {...bound} />;
  const people = members?.filter(({ roles }) => roles.some((role) => role !== "worker")) ?? [];
  return (
    <Select
      label="Assign to"
      options={[["", "Anyone"], ...people.map(({ login }) => [login, login] as const)]}
      {...bound}
    />
  );
}

export function ReasonField({ kind, field, row }: Props) {
  const { reason } = actionOf(kind);
  const label = reason === "note" ? "Note" : reason === "optional" ? "Reason, if any" : "Reason";
  return (
    reason !== "notAsked" && (
      <>
        {" "}
        <TextField
          label={label}
          required={reason !== "optional"}
          placeholder="It goes on the timeline"
          {...field("reason")}
        />
        {asks(actionOf(kind), "settlement") && !!row?.amountCents && <Settlement field={field} row={row} />}
      </>
    )
  );
}
