import { Command } from "cmdk";
import { Search } from "lucide-react";
import { useEffect, useState } from "react";
import { Keys } from "@/kit/Button";
import { closeDialog, Overlay } from "@/kit/Dialog";
import { ProblemNotice } from "@/kit/Notice";
import { offered } from "@/lib/shortcuts";
import { type Result, useFound } from "./Found";

function commandsFor(typed: string): [string, Result[]][] {
  const terms = typed.toLowerCase().split(" ");
  const fits = (name: string) =>
    terms.every((term) => ` ${name.replace("“", "")}`.toLowerCase().includes(` ${term}`));
  return offered().map(([title, shortcuts]) => [
    title,
    shortcuts
      .filter(({ label, keyOnly }) => !keyOnly && fits(`${title} ${label}`))
      .map(({ label, keys, run }) => ({
        value: `${title} ${label}`,
        run,
        shown: (
          <>
            <span className="grow truncate">{label}</span>
            <span className="text-soft">{keys?.[0] && <Keys keys={keys[0]} />}</span>
          </>
        ),
      })),
  ]);
}

export function Palette() {
  const [typed, setTyped] = useState("");
  const [chosen, setChosen] = useState("");
  const found = useFound(typed);
  const heading = found.more ? "Found (there are more: keep typing)" : "Found";
  const groups = [...commandsFor(typed), [heading, found.results] as const].filter(
    ([, results]) => results.length > 0,
  );
  const values = groups.flatMap(([, results]) => results.map(({ value }) => value));
  const choose = (run: () => void) => {
    closeDialog();
    run();
  };
  // Enter can come before the answer. It then takes the first result of this search, not one of the last.
  const [entered, setEntered] = useState(false);
  const searching = found.busy && groups.every(([title]) => title === heading);
  const first = entered && !found.busy ? found.results[0] : undefined;
  useEffect(() => first && choose(first.run));
  return (
    <Overlay label="Search or command" wide casual>
      <Command
        label="Search or command"
        shouldFilter={false}
        loop
        vimBindings={false}
        value={values.includes(chosen) ? chosen : (values[0] ?? "")}
        onValueChange={setChosen}
        aria-busy={found.busy}
        onKeyDown={(event) => {
          setEntered(searching && event.key === "Enter");
          if (searching && event.key === "Enter") event.preventDefault();
        }}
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
        <Command.List className="max-h-100 overflow-y-auto px-1.5">
          {groups.map(([title, results]) => (
            <Command.Group
              key={title}
              heading={<span className="block px-2.5 pt-2 pb-1 text-soft text-xs">{title}</span>}
              value={title}
              className="last:pb-1.5"
            >
              {results.map(({ value, run, shown }) => (
                <Command.Item
                  key={value}
                  value={value}
                  onSelect={() => choose(run)}
                  className="flex h-8 cursor-default items-center gap-3 rounded-md px-2.5 data-[selected=true]:bg-chosen"
                >
                  {shown}
                </Command.Item>
              ))}
            </Command.Group>
          ))}
        </Command.List>
        {found.error ? (
          <ProblemNotice thrown={found.error} />
        ) : (
          values.length === 0 && (
            <p className="p-6 text-center text-soft">
              {found.busy ? "Searching…" : "No policy or command matches."}
            </p>
          )
        )}
      </Command>
    </Overlay>
  );
}
