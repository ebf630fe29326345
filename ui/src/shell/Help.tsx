import { Fragment } from "react";
import { Keys } from "@/kit/Button";
import { Dialog } from "@/kit/Dialog";
import { offered } from "@/lib/shortcuts";

export function Help() {
  const groups = offered()
    .map(([title, shortcuts]) => [title, shortcuts.filter(({ keys }) => keys)] as const)
    .filter(([, shortcuts]) => shortcuts.length > 0);
  return (
    <Dialog title="Keyboard shortcuts" wide casual>
      <p className="text-soft">
        These work on this screen. They sleep while you type, and no single key moves money.
      </p>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it. */}
      <div tabIndex={0} className="columns-3 gap-7">
        {groups.map(([title, shortcuts]) => (
          <section key={title} className="mb-4 break-inside-avoid">
            <h3 className="mb-1.5 font-semibold text-xs">{title}</h3>
            <dl className="grid grid-cols-[1fr_max-content] items-center gap-x-2 gap-y-1">
              {shortcuts.map(({ label, keys: [key = ""] = [] }) => (
                <Fragment key={label}>
                  <dt>{label}</dt>
                  <dd className="text-right text-soft">
                    <span className="sr-only">{key}</span>
                    <Keys keys={key} />
                  </dd>
                </Fragment>
              ))}
            </dl>
          </section>
        ))}
      </div>
    </Dialog>
  );
}
