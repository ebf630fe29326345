import type { ReactNode } from "react";
import * as Aria from "react-aria-components";
import type { Shortcut } from "@/lib/shortcuts";
import { Keys } from "./Button";
import { toast } from "./Toast";

/** Something a person can do, which a menu, a button, a key and the palette can all offer. */
export type Action = Shortcut & { whyNot?: string | false | null };

/** By key or from the palette, an action that is barred says why. */
export function asShortcut(action: Action): Shortcut {
  const { whyNot } = action;
  return whyNot ? { ...action, run: () => toast(whyNot, "hint") } : action;
}

/** The child is the `Button` that opens it. */
export function Menu({ actions, children }: { actions: (Action | false)[]; children: ReactNode }) {
  return (
    <Aria.MenuTrigger>
      {children}
      <Aria.Popover
        placement="bottom end"
        offset={4}
        className="floating min-w-52 max-w-80 overflow-y-auto p-1"
      >
        <Aria.Menu className="outline-none">
          {actions
            .filter((action) => !!action)
            .map(({ label, keys, run, whyNot }) => (
              <Aria.MenuItem
                key={label}
                textValue={label}
                isDisabled={!!whyNot}
                onAction={run}
                className="cursor-default rounded px-2 py-1.5 outline-none data-focused:bg-chosen data-disabled:text-soft"
              >
                <span className="flex items-center justify-between gap-4">
                  {label}
                  <span className="text-soft">{keys?.[0] && <Keys keys={keys[0]} />}</span>
                </span>
                {whyNot && <span className="text-xs">{whyNot}</span>}
              </Aria.MenuItem>
            ))}
        </Aria.Menu>
      </Aria.Popover>
    </Aria.MenuTrigger>
  );
}
