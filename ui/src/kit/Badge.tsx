import type { ReactNode } from "react";

export const TONES = {
  plain: "bg-hover text-soft",
  bad: "bg-bad-wash text-bad",
  warn: "bg-warn-wash text-warn",
  good: "bg-good-wash text-good",
  busy: "bg-busy-wash text-busy",
};

export const MARKS = {
  plain: "bg-edge",
  bad: "bg-bad",
  warn: "bg-warn-mark",
  good: "bg-good-mark",
  busy: "bg-busy-mark",
};

export type Tone = keyof typeof TONES;

type Props = { tone?: Tone; children: ReactNode };

export function Badge({ tone = "plain", children }: Props) {
  return (
    <span
      className={`inline-block whitespace-nowrap rounded px-1.5 font-medium text-xs leading-5 ${TONES[tone]}`}
    >
      {children}
    </span>
  );
}

/** Quieter than a badge, for a column in which every row has a state. */
export function Status({ tone = "plain", children }: Props) {
  return (
    <span className="inline-flex max-w-full items-center gap-2">
      <span className={`size-2 shrink-0 rounded-full ${MARKS[tone]}`} />
      <span className="truncate">{children}</span>
    </span>
  );
}
