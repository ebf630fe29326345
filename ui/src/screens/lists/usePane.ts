import { useState } from "react";
import type { RowView } from "@/bindings";
import type { Rows } from "@/kit/table/useRows";
import { useKept } from "@/lib/route";
import { useShortcuts } from "@/lib/shortcuts";

/** Which row is open beside the table. Finishing one opens the next. */
export function usePane(rows: Rows<RowView>, always: boolean) {
  const [opened, setOpened] = useKept("opened", always);
  const [finished, setFinished] = useKept<string | null>("finished", null);
  // Until the person moves on, a row that they are typing into stays open, even if it has left the list.
  const [pin, setPin] = useState<{ subject?: string; moves: number; view: string }>();
  const [focus, setFocus] = useState({ subject: "", times: 0, moves: 0 });
  const { moves, view, index } = rows;
  const pinned = pin?.moves === moves && pin.view === view ? pin.subject : undefined;
  const subject = opened ? (pinned ?? rows.current?.subject) : undefined;
  const close = always ? undefined : () => setOpened(false);
  useShortcuts("Table", [
    !!subject &&
      !rows.selecting &&
      close && { keys: ["Escape"], label: "Close the details", keyOnly: true, run: close },
  ]);

  return {
    subject,
    finished,
    open: (row: RowView) =>
      opened ? setFocus({ subject: pinned ?? row.subject, times: focus.times + 1, moves }) : setOpened(true),
    props: {
      focusAsked: focus.subject === subject && focus.moves === moves ? focus.times : 0,
      onBegun: () => setPin({ subject, moves, view }),
      onClose: close,
      onFinished: (done: string) => {
        setFinished(done);
        setPin(undefined);
        if (done === rows.current?.subject) rows.moveTo(index + 1 < rows.all.length ? index + 1 : index - 1);
        document.querySelector<HTMLElement>("[role=grid]")?.focus();
      },
    },
  };
}
