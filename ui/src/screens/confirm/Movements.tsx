import type { Movement, MovementLine } from "@/bindings";
import { count, day, money, month, totals } from "@/lib/format";

/** Whose money it is, how much and for which months, as the core's dry run found it. */
export function Movements({ movements, remarks = [] }: { movements: Movement[]; remarks?: string[] }) {
  return (
    movements.length + remarks.length > 0 && (
      <section
        aria-label="What this does"
        className="flex flex-col gap-2 rounded-md border bg-raised px-3 py-2"
      >
        {movements.map((movement) => (
          <Group key={movement.title} movement={movement} />
        ))}
        {remarks.map((remark) => (
          <p key={remark} className="wrap-anywhere">
            {remark}
          </p>
        ))}
      </section>
    )
  );
}

function whose({ holder, policy, account }: MovementLine): string {
  const who = [holder, policy].filter(Boolean).join(", ");
  return account ? `${who} · Account: ${account}` : who;
}

function Group({ movement: { title, total, months, lines } }: { movement: Movement }) {
  const parties = [...new Set(lines.map(whose))];
  return (
    <div>
      <h3 className="flex justify-between gap-3 font-semibold">
        <span>{title}</span> <span className="tabular-nums">{totals(total.totals)}</span>
      </h3>
      {parties.map((party) => (
        <div key={party}>
          <p className="wrap-anywhere text-soft text-xs">{party}</p>
          {lines
            .filter((line) => whose(line) === party)
            .map(({ what, cover, amount }, index) => (
              <p key={index} className="flex justify-between gap-3">
                <span className="wrap-anywhere">
                  {what}{" "}
                  {cover && (
                    <span className="text-soft text-xs">
                      ({day(cover.from)} to {day(cover.to)})
                    </span>
                  )}
                </span>{" "}
                {total.count > 1 && <span className="tabular-nums">{money(amount)}</span>}
              </p>
            ))}
        </div>
      ))}
      {total.count > lines.length && (
        <p className="text-soft">
          and {count(total.count - lines.length)} more
          {months.length > 0 && `. In all, for ${months.map((one) => month(one)).join(", ")}`}
        </p>
      )}
    </div>
  );
}
