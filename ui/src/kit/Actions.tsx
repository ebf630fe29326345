import { ChevronDown } from "lucide-react";
import { useShortcuts } from "@/lib/shortcuts";
import { Button } from "./Button";
import { type Action, asShortcut, Menu } from "./Menu";

type ButtonsProps = { actions: (Action & { primary?: boolean })[]; others?: Action[]; small?: boolean };

/** A button for each action, and a menu for the others. */
export function ActionButtons({ actions, others = [], small }: ButtonsProps) {
  return (
    <>
      {actions.map(({ label, run, whyNot, keys, primary }) => (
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
      ))}
      {others.length > 0 && (
        <Menu actions={others}>
          <Button small={small}>
            Other actions <ChevronDown aria-hidden className="size-3" />
          </Button>
        </Menu>
      )}
    </>
  );
}

/** A button for each action. Its key and the palette offer it too, under the title. */
export function Actions({ title, ...buttons }: { title: string } & Omit<ButtonsProps, "others">) {
  useShortcuts(title, buttons.actions.map(asShortcut));
  return <ActionButtons {...buttons} />;
}
