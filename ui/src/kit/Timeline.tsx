import { type ReactNode, useState } from "react";
import { count, moment } from "@/lib/format";
import { MARKS, type Tone } from "./Badge";
import { Link } from "./Button";

export type Step = {
  key: number;
  at: string;
  who: string;
  text: string;
  /** Shown in front of the text. */
  money?: ReactNode;
  /** An attempt or a mail, which is shown on request. */
  folded?: boolean;
  /** A person's reason or note. */
  quote?: string | null;
  links: ReactNode[];
  tone: Tone;
  raw: unknown;
};

const STEPS_AT_FIRST = 30;

/** A story, newest first, under what comes next. Attempts, mails and the raw events are one click away. */
export function Timeline({ steps, next }: { steps: Step[]; next?: ReactNode }) {
  const [raw, setRaw] = useState(false);
  const [unfolded, setUnfolded] = useState(false);
  const [all, setAll] = useState(false);
  const folded = steps.filter((step) => step.folded).length;
  const shown = steps.filter((step) => unfolded || raw || !step.folded);
  return (
    <section className="flex flex-col gap-2.5">
      <div className="flex items-baseline gap-3 text-xs">
        <h2 className="grow font-semibold text-sm">Timeline</h2>
        {folded > 0 && !raw && (
          <Link onPress={() => setUnfolded(!unfolded)}>
            {unfolded ? "Hide" : "Show"} attempts and mails ({count(folded)})
          </Link>
        )}
        <Link onPress={() => setRaw(!raw)}>{raw ? "Hide" : "Show"} raw events</Link>
      </div>
      <ol>
        {next && (
          <Stop mark="border border-soft border-dashed bg-page">
            <p className="text-soft">Next: {next}</p>
          </Stop>
        )}
        {shown
          .slice(all ? 0 : -STEPS_AT_FIRST)
          .toReversed()
          .map((step) => (
            <Stop key={step.key} mark={MARKS[step.tone]}>
              <p className={step.folded ? "text-soft" : ""}>
                {step.money && <strong className="mr-1 font-semibold tabular-nums">{step.money} </strong>}
                {step.text}
              </p>
              {step.quote && (
                <blockquote className="my-1 whitespace-pre-wrap rounded-md bg-hover px-2 py-1">
                  {step.quote}
                </blockquote>
              )}
              <p className="text-soft text-xs">
                <time dateTime={step.at}>{moment(step.at)}</time> · {step.who}
                {step.links.flatMap((link) => [" · ", link])}
              </p>
              {raw && (
                <pre className="mt-1 whitespace-pre-wrap rounded-md bg-side p-2 text-xs">
                  {JSON.stringify(step.raw, null, 2)}
                </pre>
              )}
            </Stop>
          ))}
      </ol>
      {!all && shown.length > STEPS_AT_FIRST && (
        <Link onPress={() => setAll(true)}>Show {count(shown.length - STEPS_AT_FIRST)} earlier</Link>
      )}
    </section>
  );
}

function Stop({ mark, children }: { mark: string; children: ReactNode }) {
  return (
    <li className="group/stop flex gap-3">
      <span className="flex flex-col items-center">
        <span className={`mt-1.5 size-2 shrink-0 rounded-full ${mark}`} />
        <span className="mt-1.5 w-px grow bg-line group-last/stop:hidden" />
      </span>
      <div className="wrap-anywhere min-w-0 grow pb-3">{children}</div>
    </li>
  );
}
