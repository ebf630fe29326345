import { X } from "lucide-react";
import { Status } from "@/kit/Badge";
import { Button } from "@/kit/Button";
import { Notice, Unreadable } from "@/kit/Notice";
import { Line } from "@/kit/Page";
import { go } from "@/lib/route";
import { Outdated } from "@/lib/shortcuts";
import { RowDetail, useRow } from "@/screens/cases/RowDetail";
import { Story } from "@/screens/cases/Story";
import { nameOf, STATES } from "./words";

type Props = {
  subject: string;
  focusAsked: number;
  onFinished: (subject: string) => void;
  onClose?: () => void;
};

/** The row under the cursor, beside the table. */
export function Pane({ subject, focusAsked, onFinished, onClose }: Props) {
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
      inert={isPlaceholderData}
      className="flex min-h-0 flex-1 flex-col gap-4 overflow-y-auto px-5 py-4 -outline-offset-2"
    >
      {onClose && (
        <div className="-mt-2.5 -mb-4 flex self-end">
          <Button small look="quiet" icon={X} label="Close the details" onPress={onClose} />
        </div>
      )}
      <Outdated value={isPlaceholderData}>
        <RowDetail
          view={view}
          focusAsked={isPlaceholderData ? 0 : focusAsked}
          onFinished={() => onFinished(shown)}
        />
      </Outdated>
      <hr />
      <Story subject={shown} entries={view.timeline} next={view.next} />
    </div>
  );
}

/** Says that the open row has left the list. It lies below the pane, so that nothing moves under the pointer. */
export function Left({ subject, onNext }: { subject: string; onNext: () => void }) {
  const last = useRow(subject).data?.timeline.findLast((entry) => entry.subject === subject);
  const next = (
    <Button small onPress={onNext}>
      Move on
    </Button>
  );
  return (
    <div className="shrink-0 border-t p-2">
      <Notice tone="warn" action={next}>
        This has left the list. {last && `${last.text} (${last.automation ? "Owed" : last.actor})`}
      </Notice>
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
          <span className="grow truncate">{nameOf(row)}</span>
          <Status tone={STATES[row.state][1]}>{row.snoozedUntil ? "Snoozed" : STATES[row.state][0]}</Status>
        </Line>
      </div>
    )
  );
}
