import { MARKS, Status, type Tone } from "./Badge";

export type Part = { label: string; tone: Tone; value: number; text: string };

/** Shares of one whole, side by side. `of` lets several bars share a scale. A small share stays visible. */
export function Bar({ parts, of, thick }: { parts: Part[]; of?: number; thick?: boolean }) {
  const shown = parts.filter((part) => part.value > 0);
  const sum = shown.reduce((total, part) => total + part.value, 0);
  return (
    <span
      role="img"
      aria-label={shown.map((part) => `${part.label}: ${part.text}`).join(", ") || "Nothing yet"}
      className={`flex w-full gap-px overflow-hidden rounded-sm ${thick ? "h-3.5" : "h-1.5"}`}
    >
      {shown.map(({ label, tone, value, text }) => (
        <span
          key={label}
          title={`${label}: ${text}`}
          className={`min-w-1 ${MARKS[tone]}`}
          style={{ flex: `${value} 1 0` }}
        />
      ))}
      {(of ?? 0) > sum && <span className="bg-hover" style={{ flex: `${(of ?? 0) - sum} 1 0` }} />}
    </span>
  );
}

export function Legend({ parts }: { parts: readonly Pick<Part, "label" | "tone">[] }) {
  return (
    <span className="flex gap-3 text-soft text-xs">
      {parts.map(({ label, tone }) => (
        <Status key={label} tone={tone}>
          {label}
        </Status>
      ))}
    </span>
  );
}
