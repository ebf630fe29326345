import { useState } from "react";
import { commands } from "@/bindings";
import type { Tone } from "@/kit/Badge";
import { Outcome, openDialog } from "@/kit/Dialog";
import { FormDialog } from "@/kit/Form";
import { Notice } from "@/kit/Notice";
import { PathField } from "@/kit/PathField";
import { problemOf } from "@/lib/api";
import { plural, sentence } from "@/lib/format";
import { OUTCOMES } from "./BankImport";

type Said = { path: string; tone: Tone; text: string };

async function take(path: string): Promise<Said> {
  const { repeated, import: taken } = await commands.importBankFile(path);
  if (taken.state === "refused") return { path, tone: "bad", text: taken.summary };
  return repeated
    ? { path, tone: "plain", text: `It was imported before (${taken.summary}), so nothing counts twice` }
    : { path, tone: OUTCOMES[taken.outcome][1], text: taken.summary };
}

/** Of several files, one that is refused does not hold up the others. */
async function takeAll(paths: string[]): Promise<Said[]> {
  const said: Said[] = [];
  for (const path of paths) {
    said.push(
      await take(path).catch((thrown): Said => ({ path, tone: "bad", text: problemOf(thrown).message })),
    );
  }
  return said;
}

export function ImportBankFiles({ dropped, onImported }: { dropped?: string[]; onImported: () => void }) {
  const [path, setPath] = useState("");
  const report = (said: Said[]) => {
    onImported();
    openDialog(
      <Outcome title="What the import did">
        {said.map(({ path, tone, text }) => (
          <Notice key={path} tone={tone}>
            <p className="font-medium">{path}</p>
            {sentence(text)}
          </Notice>
        ))}
      </Outcome>,
    );
  };
  return (
    <FormDialog
      title="Import from the bank"
      verb={`Import ${plural(dropped?.length ?? 1, "file")}`}
      submit={async () => (dropped ? takeAll(dropped) : [await take(path)])}
      done={report}
    >
      <p className="text-soft">
        A status report (pain.002), a statement or notification (camt.053, camt.054), or a zip of them. Each
        fact counts once, however often it is imported.
      </p>
      {dropped ? (
        <p className="wrap-anywhere whitespace-pre-line rounded-md bg-side px-3 py-2">{dropped.join("\n")}</p>
      ) : (
        <PathField
          label="File"
          required
          wanted={{ kind: "file", extensions: ["xml", "zip"] }}
          value={path}
          onChange={setPath}
        />
      )}
    </FormDialog>
  );
}
