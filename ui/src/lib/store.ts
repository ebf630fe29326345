import { useSyncExternalStore } from "react";

export type Store<T> = { get: () => T; set: (next: T) => void; use: () => T };

/** A value that lives outside any one component. */
export function store<T>(initial: T, changed?: (value: T) => void): Store<T> {
  let value = initial;
  const listeners = new Set<() => void>();
  const subscribe = (listener: () => void) => {
    listeners.add(listener);
    return () => listeners.delete(listener);
  };
  const get = () => value;
  const set = (next: T) => {
    value = next;
    changed?.(next);
    for (const listener of listeners) listener();
  };
  return { get, set, use: () => useSyncExternalStore(subscribe, get) };
}

/** A store that outlasts the window. It is for taste, never for personal data. */
export function preference<T>(key: string, initial: T): Store<T> {
  const kept = localStorage.getItem(key);
  return store<T>(kept ? JSON.parse(kept) : initial, (value) =>
    localStorage.setItem(key, JSON.stringify(value)),
  );
}
