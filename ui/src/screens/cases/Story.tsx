import type { ReactNode } from "react";
import type { Entry } from "@/bindings";
import type { Tone } from "@/kit/Badge";
import { Link } from "@/kit/Button";
import { Timeline } from "@/kit/Timeline";
import { go, type Route } from "@/lib/route";

const TONES: [RegExp, Tone][] = [
  [/NotPaid$/, "plain"],
  [/(Collected|Paid|Sent)$/, "good"],
  [/(Failed|Rejected|Returned|Stalled|DiscrepancyFound)$/, "bad"],
  [/Escalated$/, "warn"],
  [/(Requested|Submitted|Retried)$/, "busy"],
];

const WITH_A_ROW = /^(collection|payout|message|notice|mailing|discrepancy|bankfile|bankimport|bankcase):/;

/** The screen that shows a subject. Settings and the like have none. */
export function placeOf({ subject, id }: { subject: string; id: string }): Route | undefined {
  if (subject.startsWith("policy:")) return { screen: "policy", id };
  if (subject.startsWith("run:")) return { screen: "runs", period: id };
  return WITH_A_ROW.test(subject) ? { screen: "row", subject } : undefined;
}

function linkTo(entry: Entry): ReactNode {
  const place = placeOf(entry);
  return place && <Link onPress={() => go(place)}>{entry.id}</Link>;
}

/** The timeline of a subject. An entry that belongs to a row beside it leads to that row. */
export function Story({ subject, entries, next }: { subject?: string; entries: Entry[]; next?: ReactNode }) {
  const steps = entries.map((entry) => ({
    key: entry.position,
    at: entry.at,
    who: entry.automation ? "Owed" : entry.actor,
    text: entry.text,
    quote: entry.note,
    tone: TONES.find(([names]) => names.test(entry.type))?.[1] ?? "plain",
    about: entry.subject !== subject && linkTo(entry),
    raw: { position: entry.position, type: entry.type, subject: entry.subject, data: entry.data },
  }));
  return <Timeline steps={steps} next={next} />;
}
