import { Unplug, UserX } from "lucide-react";
import { Component, type ComponentType, type ReactNode } from "react";
import type { Problem } from "@/bindings";
import { Button } from "@/kit/Button";
import { openDialog } from "@/kit/Dialog";
import { Empty, Unreadable } from "@/kit/Notice";
import { sentence } from "@/lib/format";
import { back, here } from "@/lib/route";
import { useShortcuts } from "@/lib/shortcuts";
import { theme } from "@/lib/theme";
import { SCREENS } from "@/screens";
import { Connect, useTeamAddress } from "@/screens/team/Connect";
import { Help } from "./Help";
import { Palette } from "./Palette";
import { RehearsalBar } from "./RehearsalBar";
import { Sidebar } from "./Sidebar";

export function Shell({ lost }: { lost: Problem | null }) {
  const { route, id } = here.use();
  const Screen = SCREENS[route.screen] as ComponentType<object>;
  useShortcuts("Anywhere", [
    { keys: ["/", "Ctrl+k"], label: "Search or command", keyOnly: true, run: () => openDialog(<Palette />) },
    { keys: ["?"], label: "Keyboard shortcuts", run: () => openDialog(<Help />) },
    { keys: ["Escape"], label: "Back", keyOnly: true, run: back },
    { label: "Theme: light", run: () => theme.set("light") },
    { label: "Theme: dark", run: () => theme.set("dark") },
    { label: "Theme: follow the system", run: () => theme.set("system") },
  ]);
  return (
    <div className="flex h-screen flex-col">
      <RehearsalBar />
      <div className="flex min-h-0 flex-1">
        <Sidebar lost={!!lost} />
        {lost && <Lost problem={lost} />}
        {/* Hidden but still there, so that what was typed outlasts an outage. */}
        <main hidden={!!lost} className="flex min-w-0 flex-1">
          <Boundary key={id}>
            <Screen {...route} />
          </Boundary>
        </main>
      </div>
    </div>
  );
}

function Lost({ problem }: { problem: Problem }) {
  const address = useTeamAddress();
  const connect = address && (
    <Button onPress={() => openDialog(<Connect known={address} />)}>Connect again</Button>
  );
  return (
    <div role="alert" className="flex flex-1">
      {problem.code === "NotAMember" ? (
        <Empty icon={UserX} tone="bad" title="You were removed from the team" action={connect}>
          This login no longer has any rights in the store. If that is a mistake, ask an admin to add it
          again.
        </Empty>
      ) : (
        <Empty icon={Unplug} tone="bad" title="Contact with the database is lost" action={connect}>
          {sentence(problem.message)} Owed cannot tell what is owed, and this machine sends nothing. It keeps
          trying, and brings you back to where you were.
        </Empty>
      )}
    </div>
  );
}

/** A fault in one screen leaves the others within reach. */
class Boundary extends Component<{ children: ReactNode }, { thrown?: unknown }> {
  override state: { thrown?: unknown } = {};

  static getDerivedStateFromError(thrown: unknown) {
    return { thrown };
  }

  override render() {
    return this.state.thrown ? <Unreadable thrown={this.state.thrown} /> : this.props.children;
  }
}
