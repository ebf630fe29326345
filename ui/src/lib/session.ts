import { useQuery } from "@tanstack/react-query";
import { createContext, use } from "react";
import { commands, type Operation, type Session } from "@/bindings";
import { queries } from "./api";
import { forgetDrafts } from "./draft";
import { startOver } from "./route";

export const SessionContext = createContext<Session | null>(null);

/** Who is working, in which store, and the store's own time. */
export function useSession(): Session {
  return use(SessionContext) as Session;
}

export function useDesktop() {
  return useQuery({ queryKey: ["desktop"], queryFn: commands.desktop });
}

/** The core enforces roles. This only lets a button say beforehand why it is barred. */
export function barred({ may }: Session, operation: Operation): string | false {
  return !may.includes(operation) && "Your role may not do this. An admin can change it.";
}

/** Call after another store has been opened, so that nothing of the last one stays on screen. */
export function storeReplaced(): Promise<void> {
  startOver();
  forgetDrafts();
  return queries.resetQueries();
}
