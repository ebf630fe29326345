import { useQuery } from "@tanstack/react-query";
import { commands, type RailName, type Recovery as State } from "@/bindings";
import { Choice, TextField, useFields } from "@/kit/Field";
import { Form, FormDialog } from "@/kit/Form";
import { Notice, ProblemNotice } from "@/kit/Notice";
import { Card, Facts } from "@/kit/Page";
import { capital, moment } from "@/lib/format";
import { barred, useSession } from "@/lib/session";
import { useSince } from "@/screens/confirm/useSince";
import { railTitle } from "@/screens/lists/words";
import { Gap } from "./Gap";

const BANK_FILES = [
  ["none", "No file went out", "Everything is sent as usual."],
  ["sent", "Some did, or may have", "Each SEPA payment that could be in one becomes a case."],
] as const;

const names = (rails: RailName[]) => rails.map(railTitle).join(", ");

export function Recovery() {
  return (
    <>
      <Paused />
      <Gap />
    </>
  );
}

/** Nothing, unless the store has gone back in time and waits for an admin. */
function Paused() {
  const { data: recovery, error } = useQuery({ queryKey: ["recovery"], queryFn: commands.recovery });
  if (error) return <ProblemNotice thrown={error} />;
  return (
    recovery && (
      <Card title="The store has gone back in time">
        <Notice tone="warn">
          What people did after {moment(recovery.restoredTo)} is lost. Enter those imports, cancellations,
          holds, corrections, claims and erasures again, then resume.
        </Notice>
        <Facts
          facts={[
            ["Paused", capital(recovery.paused.join(", "))],
            ["Has answered", names(recovery.asked)],
            ["Still to ask", names(recovery.toAsk)],
          ]}
        />
        <Resume recovery={recovery} />
      </Card>
    )
  );
}

function Resume({ recovery }: { recovery: State }) {
  const [{ reason, files }, field] = useFields({ reason: "", files: "" });
  return (
    <Form
      verb="Resume"
      whyNot={barred(useSession(), "pauseAutomations")}
      submit={(confirmed) => commands.resumeAfterRestore(files ? files === "sent" : null, reason, confirmed)}
      done="The store is working again."
    >
      {recovery.needsWordOnBankFiles && (
        <Choice<string>
          label="A bank cannot be asked. Look in its portal and the outbox: did any file go out since?"
          required
          options={BANK_FILES}
          {...field("files")}
        />
      )}
      <TextField label="Reason" required placeholder="What you entered again" {...field("reason")} />
    </Form>
  );
}

export function DeclareRestored() {
  const since = useSince();
  return (
    <FormDialog
      title="Declare a restore"
      verb="Pause and ask the rails"
      danger
      submit={async () => commands.declareRestored(await since())}
      done="The store is paused."
    >
      <p className="text-soft">
        Nothing is sent until an admin resumes the store. Each payment that may have left already is first
        looked up on its rail.
      </p>
    </FormDialog>
  );
}
