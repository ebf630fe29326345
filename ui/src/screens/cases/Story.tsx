import type { ReactNode } from "react";
import type { Entry, Way } from "@/bindings";
import type { Tone } from "@/kit/Badge";
import { Link } from "@/kit/Button";
import { Timeline } from "@/kit/Timeline";
import { subjectWords } from "@/lib/declared";
import { money } from "@/lib/format";
import { go, type Route } from "@/lib/route";

const TONES: [RegExp, Tone][] = [
  [/NotPaid$/, "plain"],
  [/(Collected|Paid|Sent)$/, "good"],
  [/(Failed|Rejected|Returned|Stalled|DiscrepancyFound)$/, "bad"],
  [/Escalated$/, "warn"],
  [/(Requested|Submitted|Retried)$/, "busy"],
];

/** The screen that shows a subject. Settings and the like have none. */
export function placeOf({ subject, id }: { subject: string; id: string }): Route | undefined {
  if (subject.startsWith("policy:")) return { screen: "policy", id };
  if (subject.startsWith("run:")) return { screen: "runs", period: id };
  return subjectWords(subject) ? { screen: "row", subject } : undefined;
}

const SIGNS: Record<Way, string> = { in: "+", out: "−", closed: "" };

/** What an entry is about: its id, unless that is made of nothing that a person knows. */
export function aboutOf({ subject, id }: Entry): string {
  const kind = subjectWords(subject);
  return kind && !kind.idIsReadable ? kind.link : id;
}

/** In a subject's own story the text says which row is meant. Elsewhere the link gives its id. */
function linksOf(entry: Entry, subject?: string): ReactNode[] {
  const { statement } = entry;
  const place = entry.subject !== subject && placeOf(entry);
  const name = (subject && subjectWords(entry.subject)?.link) || aboutOf(entry);
  return [
    place && (
      <Link key="row" onPress={() => go(place)}>
        {name}
      </Link>
    ),
    statement && (
      <Link key="statement" onPress={() => go({ screen: "row", subject: statement })}>
        Bank statement
      </Link>
    ),
  ].filter(Boolean);
}

/** The timeline of a subject. An entry that belongs to a row beside it leads to that row. */
export function Story({ subject, entries, next }: { subject?: string; entries: Entry[]; next?: ReactNode }) {
  const steps = entries.map((entry) => ({
    key: entry.position,
    at: entry.at,
    who: entry.automation ? "Owed" : entry.actor,
    text: entry.text,
    money: entry.money && SIGNS[entry.money.way] + money(entry.money.amount),
    folded: entry.folded,
    quote: entry.note,
    tone: TONES.find(([names]) => names.test(entry.type))?.[1] ?? "plain",
    links: linksOf(entry, subject),
    raw: { position: entry.position, type: entry.type, subject: entry.subject, data: entry.data },
  }));
  return <Timeline steps={steps} next={next} />;
}
