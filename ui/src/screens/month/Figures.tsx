import type { ReactNode } from "react";
import type { BankCheck, MonthFigures, RollForward, Summed } from "@/bindings";
import { Badge } from "@/kit/Badge";
import { Link } from "@/kit/Button";
import { Bar } from "@/kit/Chart";
import { Card, Line } from "@/kit/Page";
import { count, money, month } from "@/lib/format";
import { go } from "@/lib/route";
import { showSum } from "./Rows";

type Props = { period: string; figures: MonthFigures };

const ROW = "grid w-full grid-cols-[minmax(0,1fr)_auto_minmax(7.5rem,auto)] items-center gap-3 tabular-nums";

export function Figures(props: Props) {
  const { figures } = props;
  const { receivables, bank, bankCheck, unmatched, transit, tax, others, late } = figures;
  const usesTheBank = bankCheck || bank.lines.length > 0 || bank.closing.cents !== 0;
  return (
    <div className="grid grid-cols-2 items-start gap-4">
      <div className="flex min-w-0 flex-col gap-4">
        <Card flush title="Receivables">
          <Rolled {...props} of={receivables} />
          {!!late.count && <Sum {...props} of="Receivables" sum={late} look="text-soft" />}
          <Note>{figures.openingSource}</Note>
        </Card>
        <DebtByAge {...props} />
        {tax.length > 0 && (
          <Card flush title="Tax by country and product">
            {tax.map((line) => (
              <Sum {...props} key={line.tax.label} of="Tax" sum={line.tax}>
                of {money({ cents: line.premiumCents, currency: figures.currency })}
              </Sum>
            ))}
          </Card>
        )}
        <Card flush title="Other accounts" aside="Balance at the end">
          {others.map(({ account, title, closing }) => (
            <Sum {...props} key={account} of="Balance" sum={{ ...closing, label: title }} />
          ))}
          <Note>Above zero is a debit, and below zero a credit.</Note>
        </Card>
      </div>
      <div className="flex min-w-0 flex-col gap-4">
        <Card flush title="Bank account" aside={bankCheck && <Agreement check={bankCheck} />}>
          {usesTheBank ? (
            <Rolled {...props} of={bank} />
          ) : (
            <Note>No statement has been imported up to then.</Note>
          )}
          {bankCheck && <Statement check={bankCheck} currency={figures.currency} />}
        </Card>
        {unmatched.length > 0 && (
          <Card flush title="Unmatched receipts" aside="By days since they were booked">
            {unmatched.map((age) => (
              <Sum {...props} key={age.label} of="Unmatched receipts" sum={age} />
            ))}
          </Card>
        )}
        {transit.map((rail) => (
          <Card flush key={rail.account} title={rail.title}>
            <Rolled {...props} of={rail} />
          </Card>
        ))}
      </div>
    </div>
  );
}

function Note({ children }: { children: ReactNode }) {
  return <p className="border-t px-4 py-2 text-soft text-xs">{children}</p>;
}

type SumProps = Props & { of: string; sum: Summed; look?: string; children?: ReactNode };

function Sum({ period, figures: { currency }, of, sum, look = "", children }: SumProps) {
  return (
    <div className={look}>
      <Line onPress={() => showSum(`${of}: ${sum.label}`, sum.rows, month(period))}>
        <span className={ROW}>
          <span className="truncate normal-nums">{sum.label}</span>
          <span className="font-normal text-soft">
            {children ?? (sum.count !== null && count(sum.count))}
          </span>
          <span className="whitespace-nowrap text-right">{money({ cents: sum.cents, currency })}</span>
        </span>
      </Line>
    </div>
  );
}

function Rolled({ of, ...props }: Props & { of: RollForward }) {
  return (
    <>
      {[of.opening, ...of.lines].map((sum) => (
        <Sum {...props} key={sum.label} of={of.title} sum={sum} />
      ))}
      <Sum {...props} of={of.title} sum={of.closing} look="bg-side font-semibold" />
    </>
  );
}

function Agreement({ check }: { check: BankCheck }) {
  return check.unexplainedCents === 0 ? (
    <Badge tone="good">Agrees to the cent</Badge>
  ) : (
    <Badge tone="bad">Does not agree</Badge>
  );
}

function Statement({ check, currency }: { check: BankCheck; currency: string }) {
  const line = (label: ReactNode, cents: number) => (
    <Line>
      <span className={ROW}>
        <span className="col-span-2 truncate normal-nums">{label}</span>
        <span className="text-right">{money({ cents, currency })}</span>
      </span>
    </Line>
  );
  const open = () => go({ screen: "row", subject: check.import });
  return (
    <>
      {line(<Link onPress={open}>The bank's {check.statement}</Link>, check.statedCents)}
      {line("Unexplained on that day", check.unexplainedCents)}
    </>
  );
}

function DebtByAge(props: Props) {
  const { debt, rest, currency } = props.figures;
  const most = Math.max(...debt.map((age) => age.cents), 1);
  return (
    <Card flush title="Debt by age" aside="By days since the premium was due">
      {debt.map(({ label, cents, rows }, nth) => {
        const text = money({ cents, currency });
        return (
          <Line key={label} onPress={() => showSum(`Debt: ${label}`, rows, month(props.period))}>
            <span className="grid w-full grid-cols-[7rem_1fr_7.5rem] items-center gap-3">
              {label}
              <Bar
                thick
                of={most}
                parts={[{ label, tone: nth === 0 ? "busy" : "bad", value: cents, text }]}
              />
              <span className="whitespace-nowrap text-right tabular-nums">{text}</span>
            </span>
          </Line>
        );
      })}
      <Sum {...props} of="Receivables" sum={rest} look="text-soft" />
    </Card>
  );
}
