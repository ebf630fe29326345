import { useRef, useState } from "react";
import type { RowView } from "@/bindings";
import type { Rows } from "@/kit/table/useRows";
import { useKept } from "@/lib/route";
import { expectTyping, useShortcuts } from "@/lib/shortcuts";

const UNASKED = { subject: "", times: 0, moves: 0 };

/** The row under the cursor, open beside the table. It changes only when the person moves on or finishes it. */
export function usePane(rows: Rows<RowView>, opened: boolean, open: () => void, close?: () => void) {
  const [finished, setFinished] = useKept<string | null>("finished", null);
  const [focus, setFocus] = useState(UNASKED);
  const { moves } = rows;
  const subject = opened ? rows.current?.subject : undefined;
  useShortcuts("Table", [
    !!subject &&
      !rows.selecting &&
      close && { keys: ["Escape"], label: "Close the details", keyOnly: true, run: close },
  ]);

  // An act is answered some time after it was begun, when the list and the cursor may be elsewhere.
  const latest = useRef(rows);
  latest.current = rows;
  const moveOn = () => {
    // Reset, or a row that returns to the list would move the focus into its form.
    setFocus(UNASKED);
    latest.current.moveOn();
    document.querySelector<HTMLElement>("[role=grid]")?.focus();
  };

  return {
    subject,
    finished,
    moveOn,
    open: (row: RowView) => {
      if (!opened) {
        setFocus(UNASKED);
        return open();
      }
      expectTyping();
      setFocus({ subject: row.subject, times: focus.times + 1, moves });
    },
    props: {
      focusAsked: focus.subject === subject && focus.moves === moves ? focus.times : 0,
      onClose: close,
      onFinished: (done: string) => {
        setFinished(done);
        if (done === latest.current.current?.subject) moveOn();
      },
    },
  };
}
