import type { ReactNode } from "react";
import type { Entry } from "@/bindings";
import type { Tone } from "@/kit/Badge";
import { Link } from "@/kit/Button";
import { Timeline } from "@/kit/Timeline";
import { go } from "@/lib/route";

const TONES: [RegExp, Tone][] = [
  [/NotPaid$/, "plain"],
  [/(Collected|Paid|Sent)$/, "good"],
  [/(Failed|Rejected|Returned|Stalled|DiscrepancyFound)$/, "bad"],
  [/Escalated$/, "warn"],
  [/(Requested|Submitted|Retried)$/, "busy"],
];

/** The timeline of a subject. An entry that belongs to a row beside it leads to that row. */
export function Story({ subject, entries, next }: { subject: string; entries: Entry[]; next?: ReactNode }) {
  const steps = entries.map((entry) => ({
    key: entry.position,
    at: entry.at,
    who: entry.automation ? "Owed" : entry.actor,
    text: entry.text,
    quote: entry.note,
    tone: TONES.find(([names]) => names.test(entry.type))?.[1] ?? "plain",
    about: entry.subject !== subject && !entry.subject.startsWith("policy:") && (
      <Link onPress={() => go({ screen: "row", subject: entry.subject })}>{entry.id}</Link>
    ),
    raw: { position: entry.position, type: entry.type, subject: entry.subject, data: entry.data },
  }));
  return <Timeline steps={steps} next={next} />;
}
