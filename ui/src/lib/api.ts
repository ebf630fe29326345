import { QueryClient } from "@tanstack/react-query";
import { useEffect, useEffectEvent } from "react";
import type { Problem } from "@/bindings";
import { store } from "./store";

declare module "@tanstack/react-query" {
  interface Register {
    defaultError: unknown;
  }
}

/** Nothing is polled: the host says when the store has changed, and `refresh` asks again. */
export const queries = new QueryClient({
  defaultOptions: {
    queries: { networkMode: "always", retry: false, staleTime: Infinity, refetchOnWindowFocus: false },
  },
});

/** Lets answers that are on their way arrive, so that a busy store cannot starve the screen. */
export function refresh(): Promise<void> {
  return queries.invalidateQueries(undefined, { cancelRefetch: false });
}

/** Counts this person's own actions. Even a table that is holding still shows what they did. */
export const actions = store(0);

export function acted(): Promise<void> {
  actions.set(actions.get() + 1);
  return queries.invalidateQueries();
}

/** The core's refusals arrive as they are. Anything else that is thrown is a fault of ours. */
export function problemOf(thrown: unknown): Problem {
  if (typeof thrown === "object" && thrown !== null && "code" in thrown && "kind" in thrown) {
    return thrown as Problem;
  }
  return { kind: "broken", code: "WindowFault", message: String(thrown) };
}

type HostEvent<T> = { listen: (heard: (event: { payload: T }) => void) => Promise<() => void> };

export function useHostEvent<T>(event: HostEvent<T>, heard: (payload: T) => void): void {
  const hear = useEffectEvent(heard);
  useEffect(() => {
    const listening = event.listen(({ payload }) => hear(payload));
    return () => void listening.then((stop) => stop());
  }, [event]);
}
