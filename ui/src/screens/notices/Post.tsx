import { useQuery } from "@tanstack/react-query";
import { commands, type Filter } from "@/bindings";
import { Actions } from "@/kit/Actions";
import { openDialog } from "@/kit/Dialog";
import { FormDialog } from "@/kit/Form";
import { SaveFile } from "@/kit/SaveFile";
import { toast } from "@/kit/Toast";
import { plural } from "@/lib/format";
import { barred, useSession } from "@/lib/session";

const waiting = (reason: string): Filter => ({ lists: ["notices", "statements"], lane: "open", reason });
const letters = (number: number) => plural(number, "letter");

/** Where this window's latest printing ended. What a colleague prints afterwards is theirs to post. */
let printedThrough: number | null = null;

/** Printing all that waits for the post, and marking it as posted. */
export function PostButtons() {
  const session = useSession();
  const { data } = useQuery({
    queryKey: ["post"],
    queryFn: () => commands.counts([waiting("to_print"), waiting("printed")]),
  });
  const [toPrint = 0, printed = 0] = data?.map(({ all }) => all) ?? [];
  const whyNot = barred(session, "workCases");
  const actions = [
    {
      label: "Mark printed letters as posted",
      whyNot: whyNot || (printed === 0 && "No letter is printed and waiting."),
      run: () => openDialog(<Posted printed={printed} />),
    },
    {
      label: toPrint + printed > 0 ? `Print ${letters(toPrint + printed)}` : "Print letters",
      primary: toPrint > 0,
      whyNot: whyNot || (toPrint + printed === 0 && "No letter waits for the post."),
      run: () => openDialog(<Print today={session.now.slice(0, 10)} printed={printed} />),
    },
  ];
  return <Actions title="The post" actions={actions} />;
}

function Print({ today, printed }: { today: string; printed: number }) {
  const again =
    printed > 0 ? ` It includes ${letters(printed)} printed before and not marked as posted.` : "";
  async function save(path: string, replace: boolean) {
    const done = await commands.printLetters(path, replace);
    printedThrough = done.through;
    if (done.letters === 0) return "No letter is left to print, so no file was written.";
    const left = done.left > 0 ? ` ${letters(done.left)} must wait for the next file.` : "";
    return `${letters(done.letters)} saved to ${path}.${left}`;
  }
  return (
    <SaveFile
      title="Print the letters"
      verb="Save the PDF"
      name={`letters-${today}.pdf`}
      hint={`One PDF for window envelopes. Print it at full size, on one side.${again}`}
      save={save}
    />
  );
}

function Posted({ printed }: { printed: number }) {
  return (
    <FormDialog
      title="Mark printed letters as posted"
      verb="Mark as posted"
      submit={() => commands.markLettersPosted(printedThrough)}
      done={(marked) => {
        printedThrough = null;
        toast(`${letters(marked)} marked as posted.`);
      }}
    >
      <p className="text-soft">
        Printed and waiting: {letters(printed)}. Do this on the day that they go into the post, since
        deadlines run from then.
      </p>
    </FormDialog>
  );
}
