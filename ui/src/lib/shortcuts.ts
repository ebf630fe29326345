import { createContext, use, useEffect, useRef } from "react";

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

/** True around what is about to be replaced, whose keys would act on the wrong thing. */
export const Outdated = createContext(false);

/** Offers shortcuts while the component is on screen: by key, in the help and in the palette. */
export function useShortcuts(title: string, shortcuts: Group["current"], outranks = false): void {
  const group = useRef<Group>({ title, outranks, current: shortcuts }).current;
  group.title = title;
  group.current = use(Outdated) ? [] : shortcuts;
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

const TYPING = "form *, input:not([type=checkbox]), textarea, select";
const LEADER_MS = 1500;
let leader = { name: "", until: 0 };

/** True while keys are meant for a field, even if that field has just vanished or has not appeared yet. */
let typing = false;

/** For a key that leads into a form. Until the person leaves it, what they type is no shortcut. */
export function expectTyping(): void {
  typing = true;
}

/** `onStray` hears of a key that was meant for a field and reached none. */
export function listenForKeys(onStray: () => void): void {
  const follow = ({ target }: Event) => {
    typing = (target as HTMLElement).matches("input:not([type=checkbox]), textarea");
  };
  const leave = ({ key, target }: KeyboardEvent) => {
    if ((key === "Enter" || key === "Escape") && (target as HTMLElement).matches(TYPING)) typing = false;
  };
  window.addEventListener("focusin", follow, true);
  window.addEventListener("pointerdown", follow, true);
  window.addEventListener("input", follow, true);
  window.addEventListener("keydown", leave, true);
  window.addEventListener("keydown", (event) => onKeyDown(event, onStray));
}

/** Shortcuts sleep while a person types, anywhere in a form, and under a dialog or menu. */
function onKeyDown(event: KeyboardEvent, onStray: () => void): void {
  if (event.defaultPrevented || document.querySelector("[role=dialog], [role=alertdialog], [role=menu]"))
    return;
  const target = event.target as HTMLElement;
  const name = nameOf(event);
  if (name !== "Ctrl+k" && (typing || target.matches(TYPING))) {
    if (name === "Escape") {
      typing = false;
      if (target.matches(TYPING)) target.blur();
    } else if (event.key.length === 1 && !target.matches(TYPING)) onStray();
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
