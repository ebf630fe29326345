import { createContext, use, useRef, useState } from "react";

/** What was typed and not yet sent, by scope and name. It may be personal data, so it stays in memory. */
const drafts = new Map<string, Map<string, unknown>>();

/** Names what the fields inside it are about, such as one row. */
export const DraftScope = createContext<string | null>(null);

/** State that, inside a `DraftScope`, is still there when the person comes back to the same thing. */
export function useDraft<T>(name: string, initial: T): [T, (change: (old: T) => T) => void] {
  const scope = use(DraftScope);
  const kept = scope === null ? undefined : drafts.get(scope);
  const [value, setValue] = useState(kept?.has(name) ? (kept.get(name) as T) : initial);
  const latest = useRef(value);
  const change = (next: (old: T) => T) => {
    latest.current = next(latest.current);
    if (scope !== null) drafts.set(scope, (drafts.get(scope) ?? new Map()).set(name, latest.current));
    setValue(latest.current);
  };
  return [value, change];
}

/** Forgets the draft of one scope, or all. */
export function forgetDrafts(scope?: string): void {
  if (scope === undefined) drafts.clear();
  else drafts.delete(scope);
}
