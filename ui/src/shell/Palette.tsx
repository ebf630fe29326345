import { Command } from "cmdk";
import { Search } from "lucide-react";
import { useState } from "react";
import { Keys } from "@/kit/Button";
import { closeDialog, Overlay } from "@/kit/Dialog";
import { offered } from "@/lib/shortcuts";

const GROUP =
  "**:[[cmdk-group-heading]]:px-2.5 **:[[cmdk-group-heading]]:pt-2 **:[[cmdk-group-heading]]:pb-1 **:[[cmdk-group-heading]]:text-soft **:[[cmdk-group-heading]]:text-xs";
const ITEM = "flex h-8 cursor-default items-center gap-3 rounded-md px-2.5 data-[selected=true]:bg-chosen";

export function Palette() {
  const [typed, setTyped] = useState("");
  const terms = typed.toLowerCase().split(" ");
  const groups = offered()
    .map(([title, all]) => {
      const found = all.filter(
        ({ label, keyOnly }) =>
          !keyOnly && terms.every((term) => `${title} ${label}`.toLowerCase().includes(term)),
      );
      return [title, found] as const;
    })
    .filter(([, found]) => found.length > 0);
  const choose = (run: () => void) => () => {
    closeDialog();
    run();
  };
  return (
    <Overlay label="Search or command" wide casual>
      <Command
        label="Search or command"
        shouldFilter={false}
        loop
        vimBindings={false}
        className="flex min-h-0 flex-col"
      >
        <div className="flex items-center gap-2.5 border-b px-4">
          <Search aria-hidden className="text-soft" />
          <Command.Input
            autoFocus
            value={typed}
            onValueChange={setTyped}
            placeholder="A name, policy id, IBAN or command"
            className="h-12 grow text-base outline-none"
          />
        </div>
        <Command.List className={`max-h-100 overflow-y-auto p-1.5 ${GROUP}`}>
          {groups.map(([title, found]) => (
            <Command.Group key={title} heading={title}>
              {found.map(({ label, keys, run }) => (
                <Command.Item key={label} value={`${title} ${label}`} onSelect={choose(run)} className={ITEM}>
                  <span className="grow truncate">{label}</span>
                  <span className="text-soft">{keys?.[0] && <Keys keys={keys[0]} />}</span>
                </Command.Item>
              ))}
            </Command.Group>
          ))}
        </Command.List>
      </Command>
    </Overlay>
  );
}
