import { useShortcuts } from "@/lib/shortcuts";
import { Button } from "./Button";
import { type Action, asShortcut } from "./Menu";

type Props = { title: string; actions: (Action & { primary?: boolean })[]; small?: boolean };

/** A button for each action. Its key and the palette offer it too, under the title. */
export function Actions({ title, actions, small }: Props) {
  useShortcuts(title, actions.map(asShortcut));
  return actions.map(({ label, run, whyNot, keys, primary }) => (
    <Button
      key={label}
      small={small}
      look={primary ? "primary" : "plain"}
      shortcut={keys?.[0]}
      whyNot={whyNot}
      onPress={run}
    >
      {label}
    </Button>
  ));
}
