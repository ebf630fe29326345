import { X } from "lucide-react";
import { Status } from "@/kit/Badge";
import { Button } from "@/kit/Button";
import { Unreadable } from "@/kit/Notice";
import { Line } from "@/kit/Page";
import { go } from "@/lib/route";
import { RowDetail, useRow } from "@/screens/cases/RowDetail";
import { Story } from "@/screens/cases/Story";
import { STATES } from "./words";

type Props = {
  subject: string;
  focusAsked: number;
  onBegun: () => void;
  onFinished: (subject: string) => void;
  onClose?: () => void;
};

/** The row under the cursor, beside the table. */
export function Pane({ subject, focusAsked, onBegun, onFinished, onClose }: Props) {
  const { data: view, error, isPlaceholderData } = useRow(subject, true);
  if (!view || (error && view.row.subject !== subject))
    return error ? <Unreadable thrown={error} /> : <div aria-busy className="grow" />;
  const shown = view.row.subject;
  return (
    <div
      key={shown}
      // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it.
      tabIndex={0}
      aria-busy={isPlaceholderData}
      className="flex min-h-0 flex-1 flex-col gap-4 overflow-y-auto px-5 py-4 -outline-offset-2"
    >
      {onClose && (
        <div className="-mt-2.5 -mb-4 flex self-end">
          <Button small look="quiet" icon={X} label="Close the details" onPress={onClose} />
        </div>
      )}
      <RowDetail
        view={view}
        focusAsked={isPlaceholderData ? 0 : focusAsked}
        onBegun={onBegun}
        onFinished={() => onFinished(shown)}
      />
      <hr />
      <Story subject={shown} entries={view.timeline} next={view.next} />
    </div>
  );
}

/** The row that was finished last, followed live, so that a person sees it paid while working the next. */
export function LastFinished({ subject }: { subject: string }) {
  const row = useRow(subject).data?.row;
  return (
    row && (
      <div role="status" className="flex h-9 shrink-0 text-xs">
        <Line onPress={() => go({ screen: "row", subject })}>
          <span className="text-soft">Last finished</span>
          <span className="grow truncate">{row.holder ?? row.id}</span>
          <Status tone={STATES[row.state][1]}>{row.snoozedUntil ? "Snoozed" : STATES[row.state][0]}</Status>
        </Line>
      </div>
    )
  );
}
