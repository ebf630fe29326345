import type { PolicyPage, RowView } from "@/bindings";
import { Status } from "@/kit/Badge";
import { Button, Link } from "@/kit/Button";
import { openDialog } from "@/kit/Dialog";
import { Latest } from "@/kit/Latest";
import { Card, Line } from "@/kit/Page";
import { day, days, money, month, sentence } from "@/lib/format";
import { go } from "@/lib/route";
import { ActDialog } from "@/screens/cases/ActDialog";
import { amountOf, kindOf, STATES } from "@/screens/lists/words";

const GRID = "grid w-full grid-cols-[7.5rem_minmax(0,1fr)_auto_5rem] items-center gap-x-3 tabular-nums";

const ROWS_AT_FIRST = 6;

const open = (row: RowView) => () => go({ screen: "row", subject: row.subject });

function RowState({ row }: { row: RowView }) {
  const [state, tone] = STATES[row.state];
  const cause = row.lane !== "closed" && row.cause?.title;
  return (
    <span className="flex min-w-0">
      <Status tone={row.overdue ? "bad" : tone}>
        {[row.overdue && "Late", state, cause].filter(Boolean).join(" · ")}
      </Status>
    </span>
  );
}

export function Premiums({ page: { policy, payBacks } }: { page: PolicyPage }) {
  return (
    <Card flush title="Premiums">
      {policy.premiums.length === 0 && <p className="px-4 pb-4 text-soft">Nothing has been billed yet.</p>}
      <Latest name="premiums" items={policy.premiums} atFirst={ROWS_AT_FIRST}>
        {(premiums) =>
          premiums.map(({ row, cover, kept }) => {
            const offer = payBacks.find(({ kind }) => kind === row.subject);
            return (
              <Line key={row.subject}>
                <div className={GRID}>
                  <span title={cover ? `Cover ${days(cover)}` : undefined}>
                    <Link onPress={open(row)}>{row.period ? month(row.period) : row.id}</Link>
                  </span>
                  <RowState row={row} />
                  <span className="text-right">
                    {kept && kept.cents !== row.amountCents && (
                      <span className="text-soft">{money(kept)} kept of </span>
                    )}
                    {money(amountOf(row))}
                  </span>
                  <span className="flex justify-end">
                    {offer && (
                      <Button
                        small
                        look="quiet"
                        whyNot={offer.refusal && sentence(offer.refusal.message)}
                        onPress={() =>
                          openDialog(
                            <ActDialog kind="pay-back" row={{ ...row, amountCents: kept?.cents ?? 0 }} />,
                          )
                        }
                      >
                        Pay back
                      </Button>
                    )}
                  </span>
                </div>
              </Line>
            );
          })
        }
      </Latest>
    </Card>
  );
}

export function OtherRows({ rows }: { rows: RowView[] }) {
  return (
    rows.length > 0 && (
      <Card flush title="Payouts and other matters">
        <Latest name="matters" items={rows} atFirst={ROWS_AT_FIRST}>
          {(shown) =>
            shown.map((row) => (
              <Line key={row.subject}>
                <div className={GRID}>
                  <span title={row.id}>
                    <Link onPress={open(row)}>{kindOf(row)}</Link>
                  </span>
                  <RowState row={row} />
                  <span className="text-right">{row.amountCents !== 0 && money(amountOf(row))}</span>
                  <span className="whitespace-nowrap text-right text-soft text-xs">{day(row.dueAt)}</span>
                </div>
              </Line>
            ))
          }
        </Latest>
      </Card>
    )
  );
}
