import { useState } from "react";
import { commands, type Verification } from "@/bindings";
import { Button } from "@/kit/Button";
import { Dialog, openDialog } from "@/kit/Dialog";
import { TextField } from "@/kit/Field";
import { Form, FormDialog } from "@/kit/Form";
import { Notice } from "@/kit/Notice";
import { Facts } from "@/kit/Page";
import { Progress } from "@/kit/Progress";
import { count, sentence } from "@/lib/format";
import { barred, useSession } from "@/lib/session";

export function VerifyDialog() {
  return (
    <Dialog wide title="Verify the store">
      <Verify />
    </Dialog>
  );
}

export function Verify() {
  const [noted, setNoted] = useState("");
  const [verdict, setVerdict] = useState<Verification>();
  const verify = () => {
    setVerdict(undefined);
    return commands.verify(noted.trim() || null);
  };
  const rebuild = (
    <Button whyNot={barred(useSession(), "configure")} onPress={() => openDialog(<Rebuild />)}>
      Rebuild the lists
    </Button>
  );
  return (
    <Form
      verb="Verify"
      submit={verify}
      done={setVerdict}
      beside={rebuild}
      working={<Progress label="Reading every event…" />}
    >
      <p className="text-soft">
        Checks the digest chain, the lists against a fresh replay, and that no money moved twice, nothing owed
        vanished and everything is explained. It changes nothing.
      </p>
      <TextField
        label="A digest noted earlier, if any"
        hint="From a report or a verification. Its first 16 digits are enough."
        value={noted}
        onChange={setNoted}
      />
      {verdict && <Verdict {...verdict} />}
    </Form>
  );
}

function Verdict({ finding, events, listedRows, paidTwice, notedPosition, headDigest }: Verification) {
  if (finding) {
    return (
      <Notice tone="bad">
        <p className="font-semibold">{sentence(finding.message)}</p>
        {finding.advice}
      </Notice>
    );
  }
  return (
    <>
      <Notice tone="good">Nothing is wrong.</Notice>
      <Facts
        facts={[
          ["Events", count(events)],
          ["Rows on lists", count(listedRows)],
          ["Paid twice by a rail", paidTwice > 0 && `${count(paidTwice)}, each with its case`],
          ["Noted digest", notedPosition !== null && `Found at event ${count(notedPosition)}`],
          ["Digest", <Digest key="digest" value={headDigest} />],
        ]}
      />
    </>
  );
}

export function Digest({ value }: { value: string }) {
  return <code className="select-all text-xs">{value}</code>;
}

function Rebuild() {
  return (
    <FormDialog
      title="Rebuild the lists"
      verb="Rebuild"
      submit={commands.rebuild}
      done="The lists were made anew from the events."
      working={<Progress label="Replaying every event…" />}
    >
      <p className="text-soft">
        Every list is made anew from the events, which do not change. Others can read meanwhile, and their
        changes wait.
      </p>
    </FormDialog>
  );
}
