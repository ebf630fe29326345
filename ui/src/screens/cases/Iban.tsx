import { Eye, EyeOff } from "lucide-react";
import { useState } from "react";
import { commands } from "@/bindings";
import { Button } from "@/kit/Button";
import { perform } from "@/kit/Form";

/** Masked until asked for, and masked again once the account or the subject is another. */
export function Iban({ subject, masked }: { subject: string; masked: string }) {
  const [revealed, setRevealed] = useState<{ of: string; iban: string | null }>();
  const of = `${subject} ${masked}`;
  const whole = revealed?.of === of && revealed.iban?.replace(/.{4}/g, "$& ");
  const toggle = () =>
    whole
      ? setRevealed(undefined)
      : perform(commands.revealIban(subject).then((iban) => setRevealed({ of, iban })));
  return (
    <span className="-my-0.5 flex items-center gap-1 tabular-nums">
      {whole || masked}
      <Button
        small
        look="quiet"
        icon={whole ? EyeOff : Eye}
        label={whole ? "Hide the IBAN" : "Show the IBAN"}
        onPress={toggle}
      />
    </span>
  );
}
