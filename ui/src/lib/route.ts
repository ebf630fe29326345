import { useState } from "react";
import { store } from "./store";

/** The name of each screen, with the props that it can be opened with. */
// biome-ignore lint/suspicious/noEmptyInterface: screens/index.ts extends it by declaration merging.
export interface Screens {}

export type Route = { [Name in keyof Screens]: { screen: Name } & Screens[Name] }[keyof Screens];

type Visit = { route: Route; id: number; kept: Map<string, unknown> };

const VISITS_MAX = 50;
let visited = 0;
const visit = (route: Route): Visit => ({ route, id: visited++, kept: new Map() });
const earlier: Visit[] = [];

export const here = store(visit({ screen: "overview" }));

export function go(route: Route): void {
  if (earlier.push(here.get()) > VISITS_MAX) earlier.shift();
  here.set(visit(route));
}

export function back(): void {
  const last = earlier.pop();
  if (last) here.set(last);
}

export function startOver(): void {
  earlier.length = 0;
  here.set(visit({ screen: "overview" }));
}

/** State that is still there when a person comes back to this screen: a filter, a sort, a place in a list. */
export function useKept<T>(key: string, initial: T): [T, (next: T) => void] {
  const [{ kept }] = useState(here.get);
  const [value, setValue] = useState(kept.has(key) ? (kept.get(key) as T) : initial);
  const keep = (next: T) => {
    kept.set(key, next);
    setValue(next);
  };
  return [value, keep];
}
