import { useQuery } from "@tanstack/react-query";
import { Printer } from "lucide-react";
import { createPortal } from "react-dom";
import { commands, type Letter as Written } from "@/bindings";
import { Button } from "@/kit/Button";
import { Dialog } from "@/kit/Dialog";
import { perform } from "@/kit/Form";
import type { Action } from "@/kit/Menu";
import { Loaded, Notice } from "@/kit/Notice";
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

function Sheet({ letter: { from, to, date, subject, body } }: { letter: Written }) {
  return (
    <div className="wrap-anywhere flex flex-col gap-4 whitespace-pre-wrap print:gap-10">
      <p className="flex justify-between gap-4">
        <span className="font-semibold">{from}</span> {day(date)}
      </p>
      <p>{to.join("\n")}</p>
      <p className="font-semibold">{subject}</p>
      <p>{body.trimEnd()}</p>
    </div>
  );
}
