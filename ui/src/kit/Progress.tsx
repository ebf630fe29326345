import { useState } from "react";
import { events, type JobProgressed } from "@/bindings";
import { useHostEvent } from "@/lib/api";
import { count } from "@/lib/format";
import { Bar } from "./Chart";

/** Shown while a long command runs, if that command reports through the host's `progress`. */
export function Progress({ label }: { label: string }) {
  const [{ done, total }, setProgress] = useState<JobProgressed>({ done: 0, total: null });
  useHostEvent(events.jobProgressed, setProgress);
  const text = total ? `${count(done)} of ${count(total)}` : done ? count(done) : "";
  return (
    <div aria-busy className="flex flex-col gap-1.5">
      <p className="flex justify-between gap-4 text-soft">
        {label} <span className="tabular-nums">{text}</span>
      </p>
      <Bar parts={[{ label, tone: "busy", value: total ? done : 0, text }]} of={total ?? 1} />
    </div>
  );
}
