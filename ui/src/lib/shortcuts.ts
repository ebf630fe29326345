import { useEffect, useRef } from "react";

export type Shortcut = {
  /** A key (`j`, `Enter`, `Shift+j`, `Ctrl+k`) or two in turn (`g o`). Without keys it is in the palette only. */
  keys?: string[];
  label: string;
  run: () => void;
  /** Keeps it out of the palette, which has no use for "next row". */
  keyOnly?: boolean;
};

type Group = { title: string; outranks: boolean; current: (Shortcut | false | undefined)[] };

const groups = new Set<Group>();

/** Offers shortcuts while the component is on screen: by key, in the help and in the palette. */
export function useShortcuts(title: string, shortcuts: Group["current"], outranks = false): void {
  const group = useRef<Group>({ title, outranks, current: shortcuts }).current;
  group.title = title;
  group.current = shortcuts;
  useEffect(() => {
    groups.add(group);
    return () => void groups.delete(group);
  }, [group]);
}

/** What is on offer now, by title. Of two with one key the first wins: a group that outranks, else the latest. */
export function offered(): [string, Shortcut[]][] {
  const byTitle = new Map<string, Shortcut[]>();
  for (const { title, current } of [...groups]
    .reverse()
    .sort((a, b) => Number(b.outranks) - Number(a.outranks))) {
    byTitle.set(title, [...(byTitle.get(title) ?? []), ...current.filter((shortcut) => !!shortcut)]);
  }
  return [...byTitle];
}

function nameOf({ key, ctrlKey, metaKey, altKey, shiftKey }: KeyboardEvent): string {
  const shifted = shiftKey && /^[a-z]/i.test(key);
  const plain = key.length === 1 ? key.toLowerCase() : key;
  return `${ctrlKey || metaKey ? "Ctrl+" : ""}${altKey ? "Alt+" : ""}${shifted ? "Shift+" : ""}${plain}`;
}

const TYPING = "input:not([type=checkbox]), textarea, select, [role=spinbutton]";
const LEADER_MS = 1500;
let leader = { name: "", until: 0 };

/** Shortcuts sleep while a person types, and under a dialog or menu. */
export function onKeyDown(event: KeyboardEvent): void {
  if (event.defaultPrevented || document.querySelector("[role=dialog], [role=alertdialog], [role=menu]"))
    return;
  const target = event.target as HTMLElement;
  const name = nameOf(event);
  if (target.matches(TYPING) && name !== "Ctrl+k") {
    if (name === "Escape") target.blur();
    return;
  }
  if (name === "Enter" && target.closest("button, a, summary")) return;

  const typed = event.timeStamp < leader.until ? `${leader.name} ${name}` : name;
  const all = offered().flatMap(([, shortcuts]) => shortcuts);
  const leads = all.some(({ keys }) => keys?.some((key) => key.startsWith(`${typed} `)));
  leader = { name, until: leads ? event.timeStamp + LEADER_MS : 0 };
  const found = all.find(({ keys }) => keys?.includes(typed));
  if (found) {
    event.preventDefault();
    found.run();
  }
}
