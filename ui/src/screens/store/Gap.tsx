import { useQuery } from "@tanstack/react-query";
import { commands, type Doubted, type LostDeed } from "@/bindings";
import { Button } from "@/kit/Button";
import { openDialog } from "@/kit/Dialog";
import { ProblemNotice } from "@/kit/Notice";
import { Card, Line } from "@/kit/Page";
import { count, moment, plural } from "@/lib/format";
import { go } from "@/lib/route";
import { barred, useSession } from "@/lib/session";
import { Bulk } from "@/screens/cases/Bulk";

/** What a restore has left for people: things that may have left, and their own acts to enter again. */
export function Gap() {
  const { data: gap, error } = useQuery({ queryKey: ["gap"], queryFn: commands.gap });
  if (error) return <ProblemNotice thrown={error} />;
  if (!gap) return null;
  return (
    <>
      {gap.payments.tally.count + gap.notices.tally.count > 0 && (
        <Card flush title="May have left before the restore">
          <Cases what="SEPA payment" cases={gap.payments} ifSent="settle" />
          <Cases what="notice" cases={gap.notices} ifSent="posted" />
        </Card>
      )}
      {gap.deeds.length > 0 && (
        <Card flush title="What people had done in the gap">
          <p className="px-4 pb-3 text-soft">
            The store has forgotten these. Enter again those that still hold. Names, accounts and reasons are
            not kept outside the store.
          </p>
          {gap.deeds.map((deed, index) => (
            <Deed key={index} deed={deed} />
          ))}
        </Card>
      )}
    </>
  );
}

function Cases({ what, cases, ifSent }: { what: string; cases: Doubted; ifSent: string }) {
  const whyNot = barred(useSession(), "workCases");
  const { filter, tally } = cases;
  const decide = (kind: string) => () =>
    openDialog(<Bulk kind={kind} selection={{ kind: "matching", filter }} />);
  return (
    tally.count > 0 && (
      <Line>
        <span className="grow">{plural(tally.count, what)}</span>
        <Button small look="quiet" onPress={() => go({ screen: "cases", filter })}>
          Show the cases
        </Button>
        <Button small whyNot={whyNot} onPress={decide(ifSent)}>
          All went out…
        </Button>
        <Button small whyNot={whyNot} onPress={decide("retry")}>
          None went out…
        </Button>
      </Line>
    )
  );
}

function Deed({ deed }: { deed: LostDeed }) {
  const [first, ...others] = deed.steps.map(({ id, text }) => `${id}: ${text}`);
  const more = others.length + deed.more;
  return (
    <div className="flex gap-3 border-t px-4 py-1.5">
      <span className="w-36 shrink-0 tabular-nums">{moment(deed.at)}</span>
      <span className="w-28 shrink-0 truncate text-soft">{deed.actor}</span>
      <div className="wrap-anywhere min-w-0 grow">
        {first}
        {more > 0 && (
          <details className="text-soft">
            <summary>{count(more)} more</summary>
            <p className="whitespace-pre-line">
              {others.join("\n")}
              {deed.more > 0 && `\nand ${count(deed.more)} that were not noted`}
            </p>
          </details>
        )}
      </div>
    </div>
  );
}
