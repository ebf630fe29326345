import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { commands, events, type Problem, type Session } from "@/bindings";
import { Dialogs } from "@/kit/Dialog";
import { Toasts } from "@/kit/Toast";
import { problemOf, refresh, useHostEvent } from "@/lib/api";
import { declared } from "@/lib/declared";
import { showTimesIn } from "@/lib/format";
import { SessionContext } from "@/lib/session";
import { NoStore } from "@/screens/setup/NoStore";
import { CloseWarning } from "./CloseWarning";
import { Opening } from "./Opening";
import { Shell } from "./Shell";

async function readSession(): Promise<Session> {
  const session = await commands.session();
  showTimesIn(session.timeZone);
  Object.assign(declared, session);
  return session;
}

export function App() {
  const [lost, setLost] = useState<Problem | null>(null);
  const { data: session, error } = useQuery({ queryKey: ["session"], queryFn: readSession });
  useHostEvent(events.storeChanged, (change) => {
    setLost(change.lost);
    if (!change.lost) void refresh();
  });
  const problem = error ? problemOf(error) : null;
  return (
    <SessionContext value={session ?? null}>
      {session ? <Shell lost={lost ?? problem} /> : problem ? <NoStore problem={problem} /> : <Opening />}
      <Dialogs />
      <CloseWarning />
      <Toasts />
    </SessionContext>
  );
}
