import { useQuery } from "@tanstack/react-query";
import { Keyboard, Moon, Search, Sun } from "lucide-react";
import { useState } from "react";
import { type Counted, commands } from "@/bindings";
import { Badge, Status, type Tone } from "@/kit/Badge";
import { Button, Keys } from "@/kit/Button";
import { openDialog } from "@/kit/Dialog";
import { count, words } from "@/lib/format";
import { go, here } from "@/lib/route";
import { useSession } from "@/lib/session";
import { useShortcuts } from "@/lib/shortcuts";
import { isDark, theme } from "@/lib/theme";
import { useOverview } from "@/screens/overview/useOverview";
import { PARTS } from "@/screens/settings/Settings";
import logo from "../../../src-tauri/icons/icon.svg";
import { Help } from "./Help";
import { enter, type Lane, sections } from "./lanes";
import { Palette } from "./Palette";

const RANKS = ["admin", "supervisor", "staff", "worker"] as const;

export function Sidebar({ lost }: { lost: boolean }) {
  const { may, kind, team } = useSession();
  const [all] = useState(sections);
  const counted = all.flatMap(({ lanes }) => lanes).filter((lane) => lane.counts);
  const filters = counted.map((lane) => lane.counts ?? {});
  const { data, error } = useQuery({ queryKey: ["counts"], queryFn: () => commands.counts(filters) });
  const counts = lost || error ? undefined : data;
  const open = (lane: Lane) => (!lane.needs || may.includes(lane.needs)) && (team || !lane.teamOnly);
  const lanes = all.flatMap((section) => section.lanes).filter(open);
  useShortcuts(
    "Go to",
    lanes.map((lane) => ({
      label: lane.title,
      keys: lane.key ? [`g ${lane.key}`] : undefined,
      run: () => enter(lane),
    })),
  );
  useShortcuts(
    "Settings",
    PARTS.map(([part, label]) => ({ label, run: () => go({ screen: "settings", part }) })),
  );
  const shown: Record<string, unknown> = here.use().route;
  // Approvals are cases too, and come after them.
  const current = lanes.findLast(({ route }) =>
    Object.entries(route).every(([name, value]) => shown[name] === value),
  );

  return (
    <aside aria-label="Sidebar" className="flex w-52 shrink-0 flex-col border-r bg-side">
      <div className="flex h-12 shrink-0 items-center gap-2 px-4">
        <img src={logo} alt="" className="size-6" />
        <span className="grow font-semibold text-base tracking-tight">Owed</span>
        {kind === "live" && <Badge tone="good">Live</Badge>}
      </div>
      <button
        type="button"
        onClick={() => openDialog(<Palette />)}
        className="control mx-2 mb-1 flex shrink-0 items-center gap-2 border-line text-soft"
      >
        <Search aria-hidden /> <span className="grow text-left">Search</span> <Keys keys="/" />
      </button>
      <nav className="flex min-h-0 flex-1 flex-col gap-2 overflow-y-auto px-2 py-1">
        {all.map(({ title, lanes }) => (
          <div key={title ?? ""}>
            {title && <p className="px-2.5 py-1 font-medium text-soft text-xs">{title}</p>}
            {lanes.filter(open).map((lane) => (
              <LaneButton
                key={lane.title}
                lane={lane}
                current={lane === current}
                counted={counts?.[counted.indexOf(lane)]}
              />
            ))}
          </div>
        ))}
      </nav>
      <WorkStatus lost={lost} />
      <Footer />
    </aside>
  );
}

function Footer() {
  const { actor } = useSession();
  const dark = isDark(theme.use());
  return (
    <div className="flex h-9 shrink-0 items-center border-t pr-2 pl-4 text-xs">
      <p className="grow truncate">
        <span className="font-medium">{actor.name}</span>{" "}
        <span className="text-soft">· {words(RANKS.find((role) => actor.roles.includes(role)) ?? "")}</span>
      </p>
      <Button
        small
        look="quiet"
        icon={dark ? Sun : Moon}
        label="Switch theme"
        onPress={() => theme.set(dark ? "light" : "dark")}
      />
      <Button
        small
        look="quiet"
        icon={Keyboard}
        label="Keyboard shortcuts"
        onPress={() => openDialog(<Help />)}
      />
    </div>
  );
}

type LaneProps = { lane: Lane; current: boolean; counted?: Counted };

function LaneButton({ lane, current, counted }: LaneProps) {
  const { all = 0, late = 0 } = counted ?? {};
  return (
    <button
      type="button"
      aria-current={current ? "page" : undefined}
      onPointerEnter={lane.prepare}
      onClick={() => enter(lane)}
      className={`flex h-6.5 w-full items-center gap-2 rounded-md px-2.5 -outline-offset-2 ${current ? "bg-ink/7 font-medium" : "hover:bg-ink/4"}`}
    >
      <lane.icon aria-hidden className={current ? "text-brand" : "text-soft"} />
      <span className="grow truncate text-left">{lane.title}</span>
      <span className="flex gap-1.5 whitespace-nowrap font-normal text-xs tabular-nums">
        {late > 0 && <span className="text-bad">{brief(late)} late</span>}
        {all > late && <span className="text-soft">{brief(all)}</span>}
      </span>
    </button>
  );
}

function brief(value: number): string {
  return value < 10_000 ? count(value) : `${count(Math.floor(value / 1000))}k`;
}

/** On every screen: whether the unattended work is being done. */
function WorkStatus({ lost }: { lost: boolean }) {
  const { data, error } = useOverview();
  const stopped = data?.health.concerns.filter(({ level }) => level === "stopped") ?? [];
  const states: [boolean, string, Tone][] = [
    [lost || !!error, "No contact", "bad"],
    [!data, "Checking", "plain"],
    [stopped.some(({ code }) => code !== "AutomationPaused"), "Work is held up", "bad"],
    [stopped.length > 0, "Partly paused", "warn"],
    [data?.health.level === "not_set_up", "Not set up yet", "busy"],
  ];
  const [, text, tone] = states.find(([applies]) => applies) ?? [true, "Working", "good"];
  return (
    <button
      type="button"
      onClick={() => go({ screen: "overview" })}
      className="mx-2 mb-1 flex h-7 shrink-0 items-center rounded-md px-3.5 text-soft text-xs hover:bg-ink/4"
    >
      <Status tone={tone}>{text}</Status>
    </button>
  );
}
