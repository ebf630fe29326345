import { useQuery } from "@tanstack/react-query";
import { Printer } from "lucide-react";
import { createPortal } from "react-dom";
import { commands, type Letter as Written } from "@/bindings";
import { Button } from "@/kit/Button";
import { Dialog, openDialog } from "@/kit/Dialog";
import { perform } from "@/kit/Form";
import type { Action } from "@/kit/Menu";
import { Loaded, Notice } from "@/kit/Notice";
import { SaveFile } from "@/kit/SaveFile";
import { day } from "@/lib/format";

/** Printing records nothing. Only a person knows that the letter has gone. */
export function Letter({ subject, markPosted }: { subject: string; markPosted: Action }) {
  const query = useQuery({
    queryKey: ["letter", subject],
    queryFn: () => commands.letter(subject),
    gcTime: 0,
  });
  return (
    <Dialog wide title="The letter">
      <Loaded query={query}>
        {(letter) => (
          <>
            {letter.to.length < 2 && (
              <Notice tone="warn">
                No postal address is on file. Add it on the policy’s page, or write it by hand.
              </Notice>
            )}
            <div className="rounded-md border px-8 py-6">
              <Sheet letter={letter} />
            </div>
            {createPortal(
              <div className="paper">
                <Sheet letter={letter} />
              </div>,
              document.body,
            )}
            <div className="flex justify-end gap-2">
              <Button whyNot={markPosted.whyNot} onPress={markPosted.run}>
                {markPosted.label}
              </Button>
              <Button look="primary" icon={Printer} autoFocus onPress={() => perform(commands.printPage())}>
                Print
              </Button>
            </div>
          </>
        )}
      </Loaded>
    </Dialog>
  );
}

/** Exactly what has gone out under a notice, the latest first. */
export function SentLetters({ subject }: { subject: string }) {
  const query = useQuery({
    queryKey: ["sent", subject],
    queryFn: () => commands.sentLetters(subject),
    gcTime: 0,
  });
  const copy = (
    <SaveFile
      title="Save a copy"
      verb="Save the PDF"
      name="sent.pdf"
      hint="Each letter as it went, with its own date."
      save={(path, replace) =>
        commands.saveSentLetters(subject, path, replace).then(() => `The copy is saved to ${path}`)
      }
    />
  );
  return (
    <Dialog wide title="What was sent">
      <Loaded query={query}>
        {(sent) => (
          <>
            {sent.length === 0 ? (
              <Notice>No letter is kept for this. None has gone out, or its holder is erased.</Notice>
            ) : (
              <div className="flex justify-end">
                <Button onPress={() => openDialog(copy)}>Save a copy</Button>
              </div>
            )}
            {[...sent].reverse().map(({ at, letter, bounced }) => (
              <section key={`${at} ${letter.email} ${letter.topic}`} className="flex flex-col gap-1">
                <h3 className="font-medium">
                  {letter.email ? `Mailed to ${letter.email}` : "Posted"} on {day(at)}
                  {bounced && ", and bounced"}
                </h3>
                <div className="rounded-md border px-8 py-6">
                  <Sheet letter={letter} />
                </div>
              </section>
            ))}
          </>
        )}
      </Loaded>
    </Dialog>
  );
}

function Sheet({ letter }: { letter: Written }) {
  const { from, fromAddress, to, dated, subject, body, items, payment, language } = letter;
  return (
    <div lang={language} className="wrap-anywhere flex flex-col gap-4 whitespace-pre-wrap print:gap-8">
      <p className="flex justify-between gap-4">
        <span className="font-semibold">{[from, ...fromAddress].join(" · ")}</span> {dated}
      </p>
      <p>{to.join("\n")}</p>
      <p className="font-semibold">{subject}</p>
      <p>{body.trimEnd()}</p>
      {items.length > 0 && (
        <div className="border-t pt-2">
          {items.map((item) => (
            <p key={item.join()} className="flex justify-between tabular-nums last:font-semibold">
              <span>{item[0]}</span> {item[1]}
            </p>
          ))}
        </div>
      )}
      {payment && <p>{[payment.title, ...payment.lines.map((line) => line.join(": "))].join("\n")}</p>}
    </div>
  );
}
