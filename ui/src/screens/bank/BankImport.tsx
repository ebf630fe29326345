import type { BankImportOutcome, BankImportView } from "@/bindings";
import { Status, type Tone } from "@/kit/Badge";
import { Link } from "@/kit/Button";
import { Facts } from "@/kit/Page";
import { capital, moment } from "@/lib/format";
import { go } from "@/lib/route";

export const OUTCOMES: Record<BankImportOutcome, [words: string, tone: Tone]> = {
  waiting: ["Waiting", "busy"],
  refused: ["Refused", "bad"],
  opened_cases: ["Opened a case", "warn"],
  setbacks: ["Not all paid", "warn"],
  matched: ["Matched", "good"],
  nothing_new: ["Nothing new", "plain"],
  nothing_ours: ["Nothing ours", "plain"],
};

export function ImportOutcome({ taken: { outcome } }: { taken: BankImportView }) {
  const [words, tone] = OUTCOMES[outcome];
  return <Status tone={tone}>{words}</Status>;
}

export function BankImport({ taken }: { taken: BankImportView }) {
  return (
    <>
      <h2 className="wrap-anywhere font-semibold text-base">{taken.name}</h2>
      <Facts
        facts={[
          ["State", <ImportOutcome key="state" taken={taken} />],
          ["What it did", capital(taken.summary)],
          ["Received", moment(taken.at)],
          ["From", taken.actor ?? "Inbox folder"],
          ["Format", taken.messageTypes.join(", ")],
        ]}
      />
      {taken.outcome === "opened_cases" && (
        <p>
          <Link onPress={() => go({ screen: "cases" })}>Show the cases</Link>
        </p>
      )}
    </>
  );
}
