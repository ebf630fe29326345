import { useSyncExternalStore } from "react";

export type Store<T> = {
  get: () => T;
  set: (next: T) => void;
  use: () => T;
  subscribe: (listener: () => void) => void;
};

/** A value that lives outside any one component. */
export function store<T>(initial: T): Store<T> {
  let value = initial;
  const listeners = new Set<() => void>();
  const subscribe = (listener: () => void) => {
    listeners.add(listener);
    return () => listeners.delete(listener);
  };
  const get = () => value;
  const set = (next: T) => {
    value = next;
    for (const listener of listeners) listener();
  };
  return { get, set, subscribe, use: () => useSyncExternalStore(subscribe, get) };
}

/** A store that survives a restart. It is for preferences, never for personal data. */
export function preference<T>(key: string, initial: T): Store<T> {
  const kept = localStorage.getItem(key);
  const value = store<T>(kept ? JSON.parse(kept) : initial);
  value.subscribe(() => localStorage.setItem(key, JSON.stringify(value.get())));
  return value;
}
