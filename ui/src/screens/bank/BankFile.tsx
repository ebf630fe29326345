import { type BankFileState, type BankFileView, commands } from "@/bindings";
import { Actions } from "@/kit/Actions";
import { Status, type Tone } from "@/kit/Badge";
import { openDialog } from "@/kit/Dialog";
import { TextField, useFields } from "@/kit/Field";
import { Notice } from "@/kit/Notice";
import { Facts } from "@/kit/Page";
import { SaveFile } from "@/kit/SaveFile";
import { day, moment, money, plural, sentence } from "@/lib/format";
import { barred, useSession } from "@/lib/session";
import { useRow } from "@/screens/cases/RowDetail";
import { Story } from "@/screens/cases/Story";
import { ProposalDialog } from "@/screens/confirm/Proposal";
import { useSince } from "@/screens/confirm/useSince";

const STATES: Record<BankFileState, [words: string, tone: Tone]> = {
  written: ["Not sent yet", "warn"],
  in_outbox: ["In the outbox", "busy"],
  taken: ["Taken from the outbox", "busy"],
  saved: ["Saved, not uploaded", "warn"],
  uploaded: ["Uploaded", "busy"],
  held: ["Held at the bank", "warn"],
  accepted: ["Accepted", "busy"],
  rejected: ["Rejected", "bad"],
  sum_differs: ["The sum differs", "bad"],
  booked: ["Booked", "good"],
  withdrawn: ["Withdrawn", "plain"],
};

export function FileState({ file: { state, overdue } }: { file: BankFileView }) {
  const [words, tone] = STATES[state];
  return <Status tone={overdue ? "bad" : tone}>{overdue ? `Overdue · ${words}` : words}</Status>;
}

function contents({ count, payouts }: BankFileView): string {
  return plural(count, payouts ? "payout" : "debit");
}

export function BankFile({ file }: { file: BankFileView }) {
  const role = barred(useSession(), "import");
  const timeline = useRow(file.subject).data?.timeline;
  const actions = (
    [
      ["Save the file", file.whyNotSave, Save],
      ["Mark as uploaded", file.whyNotMarkUploaded, MarkUploaded],
      ["Withdraw", file.whyNotWithdraw, Withdraw],
    ] as const
  ).map(([label, refusal, Step]) => ({
    label,
    whyNot: refusal ? sentence(refusal) : role,
    run: () => openDialog(<Step file={file} />),
  }));
  return (
    <>
      <div className="flex justify-between gap-3 font-semibold text-base">
        <h2>{contents(file)}</h2>
        <span className="tabular-nums">{money(file.total)}</span>
      </div>
      {file.rejection && (
        <Notice tone="bad">
          {file.rejection.title} {file.rejection.railCode && `(${file.rejection.railCode})`}
        </Notice>
      )}
      <Facts
        facts={[
          ["State", <FileState key="state" file={file} />],
          ["Message id", file.id],
          ["File name", file.name],
          ["Hand in by", moment(file.handInBy)],
          ["Settles", day(file.settlesOn)],
        ]}
      />
      <div className="flex flex-wrap gap-1.5">
        <Actions small title="This file" actions={actions} />
      </div>
      <hr />
      {timeline && <Story subject={file.subject} entries={timeline} />}
    </>
  );
}

function Save({ file }: { file: BankFileView }) {
  const since = useSince();
  return (
    <SaveFile
      title={`Save ${contents(file)} of ${money(file.total)}`}
      verb="Save"
      name={file.name}
      hint={
        file.atBank
          ? "The bank has this file already. The copy is for your records: do not upload it again."
          : "Upload it to the bank once, then mark it as uploaded. A saved file never goes to the outbox."
      }
      save={async (path, replace) =>
        `Saved to ${await commands.saveBankFile(file.subject, path, replace, await since())}`
      }
    />
  );
}

function MarkUploaded({ file }: { file: BankFileView }) {
  return (
    <ProposalDialog
      title="Mark as uploaded"
      verb="The bank has it"
      propose={() => ({ kind: "markBankFileUploaded", file: file.subject })}
    >
      <p className="text-soft">
        The bank’s portal shows {file.id} with {contents(file)} of {money(file.total)}. The file can then no
        longer be withdrawn.
      </p>
    </ProposalDialog>
  );
}

function Withdraw({ file }: { file: BankFileView }) {
  const [{ reason }, field] = useFields({ reason: "" });
  return (
    <ProposalDialog
      title={`Withdraw ${contents(file)} of ${money(file.total)}`}
      verb="Withdraw the file"
      danger
      reason={reason}
      propose={() => ({ kind: "withdrawBankFile", file: file.subject })}
    >
      <p className="text-soft">
        Its payments stay owed, and go into a new file unless they are cancelled, held or paused.
      </p>
      <TextField label="Reason" required placeholder="It goes on the timeline" {...field("reason")} />
    </ProposalDialog>
  );
}
