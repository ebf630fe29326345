import { type ReactNode, useRef, useState } from "react";
import { Form as AriaForm } from "react-aria-components";
import type { Problem } from "@/bindings";
import { acted, problemOf } from "@/lib/api";
import { sentence } from "@/lib/format";
import { Button } from "./Button";
import { closeDialog, Dialog } from "./Dialog";
import { Notice, ProblemNotice } from "./Notice";
import { toast } from "./Toast";

type FormProps<T> = {
  /** What the button says. It names the action: "Write off", never "OK". */
  verb: string;
  /** Called again with `true` once the person has confirmed what the core asked about. */
  submit: (confirmed: boolean) => Promise<T>;
  /** A toast's words, or what to do with the answer. */
  done?: string | ((answer: T) => void);
  danger?: boolean;
  whyNot?: string | false | null;
  /** Other buttons, to the left of the main one. */
  beside?: ReactNode;
  /** Shown while it is being sent, such as a `Progress`. */
  working?: ReactNode;
  children?: ReactNode;
  /** Fields that appear by themselves. They go below the buttons, so that no button moves under a click. */
  below?: ReactNode;
};

/** Sends once at a time, keeps what was typed on a refusal, and refreshes the screen either way. */
export function Form<T>(props: FormProps<T>) {
  const { verb, submit, done, danger, whyNot, beside, working, children, below } = props;
  const [problem, setProblem] = useState<Problem>();
  const [busy, setBusy] = useState(false);
  const sending = useRef(false);
  const asks = problem?.code === "ConfirmationRequired";

  async function send(confirmed: boolean) {
    if (sending.current || whyNot) return;
    sending.current = true;
    setBusy(true);
    setProblem(undefined);
    try {
      const answer = await submit(confirmed);
      if (typeof done === "string") toast(done);
      else done?.(answer);
    } catch (thrown) {
      setProblem(problemOf(thrown));
    }
    sending.current = false;
    setBusy(false);
    void acted();
  }

  // A confirmation holds for what was asked about, so any edit takes the question back.
  const editable = (fields: ReactNode) => (
    <div className="contents" onInput={() => asks && setProblem(undefined)}>
      {fields}
    </div>
  );

  return (
    <AriaForm
      className="flex flex-col gap-3"
      onSubmit={(event) => {
        event.preventDefault();
        void send(false);
      }}
    >
      {editable(children)}
      {busy && working}
      {problem &&
        (asks ? (
          <Notice tone="warn">{sentence(problem.message)}</Notice>
        ) : (
          <ProblemNotice thrown={problem} />
        ))}
      <div className="flex items-center justify-end gap-2 pt-1">
        {beside}
        {asks ? (
          <Button key="confirm" look="danger" onPress={() => send(true)}>
            Confirm and go ahead
          </Button>
        ) : (
          <Button submits look={danger ? "danger" : "primary"} busy={busy} whyNot={whyNot}>
            {busy ? "Working…" : verb}
          </Button>
        )}
      </div>
      {below && editable(below)}
    </AriaForm>
  );
}

/** A form in a dialog, which closes when it has gone through. */
export function FormDialog<T>({
  title,
  wide,
  done,
  beside,
  ...form
}: FormProps<T> & { title: string; wide?: boolean }) {
  const finish = (answer: T) => {
    closeDialog();
    if (typeof done === "string") toast(done);
    else done?.(answer);
  };
  return (
    <Dialog title={title} wide={wide}>
      <Form
        {...form}
        done={finish}
        beside={
          <>
            {beside}
            <Button onPress={closeDialog}>Cancel</Button>
          </>
        }
      />
    </Dialog>
  );
}

/** For an action with nothing to fill in. Its refusal comes as a toast. */
export async function perform(action: Promise<unknown>, done?: string): Promise<void> {
  try {
    await action;
    if (done) toast(done);
  } catch (thrown) {
    toast(sentence(problemOf(thrown).message), "bad");
  }
  await acted();
}
