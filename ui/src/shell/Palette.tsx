import { Command } from "cmdk";
import { Search } from "lucide-react";
import { type KeyboardEvent, useEffect, useRef, useState } from "react";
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

/** The first item when nobody is found, so that Enter runs no command that the person has not chosen. */
const NOBODY = "nobody";
const MOVES = ["ArrowDown", "ArrowUp", "Home", "End"];

export function Palette() {
  const [typed, setTyped] = useState("");
  const found = useFound(typed);
  const heading = found.more ? "Found (there are more: keep typing)" : "Found";
  const groups = [[heading, found.results] as const, ...commandsFor(typed)].filter(
    ([, results]) => results.length > 0,
  );
  const results = groups.flatMap(([, results]) => results);
  const first = found.results[0];
  // The list also chooses by itself whenever it changes, which must not count as the person's choice.
  const moved = useRef(false);
  const [movedTo, setMovedTo] = useState<string>();
  const chosen = results.find(({ value }) => value === movedTo);
  const choose = (run: () => void) => {
    closeDialog();
    run();
  };
  // Enter can come before the answer. It then takes the first result of this search, not one of the last.
  const [entered, setEntered] = useState(false);
  useEffect(() => {
    if (entered && !found.busy && first) choose(first.run);
  });
  const onKeyDown = (event: KeyboardEvent) => {
    moved.current = MOVES.includes(event.key);
    setEntered(event.key === "Enter" && !chosen);
    if (event.key !== "Enter") return;
    event.preventDefault();
    if (chosen) choose(chosen.run);
  };
  const nobody = !typed.trim()
    ? "Type to find a policy."
    : found.busy
      ? "Searching…"
      : `No policy ${results.length > 0 ? "" : "or command "}matches.`;
  return (
    <Overlay label="Search or command" wide casual>
      <Command
        label="Search or command"
        shouldFilter={false}
        loop
        vimBindings={false}
        disablePointerSelection
        value={(chosen ?? first)?.value ?? NOBODY}
        onValueChange={(value) => {
          if (moved.current) setMovedTo(value);
          moved.current = false;
        }}
        aria-busy={found.busy}
        onKeyDown={onKeyDown}
        className="flex min-h-0 flex-col"
      >
        <div className="flex items-center gap-2.5 border-b px-4">
          <Search aria-hidden className="text-soft" />
          <Command.Input
            autoFocus
            value={typed}
            onValueChange={(text) => {
              setTyped(text);
              setMovedTo(undefined);
            }}
            placeholder="A name, policy or mandate id, IBAN or its last four digits, email or command"
            className="h-12 grow text-base outline-none"
          />
        </div>
        <Command.List className="max-h-100 overflow-y-auto px-1.5">
          {!first && (
            <Command.Item value={NOBODY} className="flex h-11 items-center justify-between px-2.5 text-soft">
              {found.error ? "The search failed." : nobody}
              {results.length > 0 && (
                <span className="text-xs">
                  <Keys keys="ArrowDown" /> chooses a command
                </span>
              )}
            </Command.Item>
          )}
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
                  className="flex h-8 cursor-default items-center gap-3 rounded-md px-2.5 hover:bg-hover data-[selected=true]:bg-chosen"
                >
                  {shown}
                </Command.Item>
              ))}
            </Command.Group>
          ))}
        </Command.List>
        {!!found.error && <ProblemNotice thrown={found.error} />}
      </Command>
    </Overlay>
  );
}
