import { CircleAlert, CircleCheck, X } from "lucide-react";
import { store } from "@/lib/store";
import { Button } from "./Button";

type Toast = { id: number; text: string; tone: "good" | "hint" | "bad" };

const SHOWN_MS = 5000;
const SHOWN_MAX = 3;
let raised = 0;
const toasts = store<Toast[]>([]);

function dismiss(id: number): void {
  toasts.set(toasts.get().filter((shown) => shown.id !== id));
}

/** Good news and hints leave by themselves. Bad news stays until it is dismissed. */
export function toast(text: string, tone: Toast["tone"] = "good"): void {
  const id = raised++;
  const staying = toasts.get().filter((shown) => shown.tone === "bad" && shown.text !== text);
  toasts.set([...staying, { id, text, tone }].slice(-SHOWN_MAX));
  if (tone !== "bad") setTimeout(() => dismiss(id), SHOWN_MS);
}

export function Toasts() {
  return (
    <div
      role="status"
      data-react-aria-top-layer
      className="pointer-events-none fixed bottom-11 left-60 z-30 flex max-w-lg flex-col items-start gap-2"
    >
      {toasts.use().map(({ id, text, tone }) => (
        <div key={id} className="floating pointer-events-auto flex items-center gap-2 py-1.5 pr-1.5 pl-3">
          {tone === "good" ? (
            <CircleCheck aria-hidden className="text-good" />
          ) : (
            <CircleAlert aria-hidden className={tone === "bad" ? "text-bad" : "text-warn"} />
          )}
          <span className="wrap-anywhere">{text}</span>
          <Button small look="quiet" icon={X} label="Dismiss" onPress={() => dismiss(id)} />
        </div>
      ))}
    </div>
  );
}
