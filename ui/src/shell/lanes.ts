import {
  ArrowDownToLine,
  ArrowUpFromLine,
  BookOpen,
  CalendarClock,
  FileChartColumn,
  HandCoins,
  Hourglass,
  Inbox,
  Landmark,
  LayoutDashboard,
  type LucideIcon,
  Mails,
  ScrollText,
  Send,
  Settings,
  Undo2,
  UserRoundCheck,
  UserRoundPlus,
} from "lucide-react";
import type { Filter, List, Operation } from "@/bindings";
import { go, type Route } from "@/lib/route";
import { readListAhead } from "@/screens/lists/source";
import { LISTS } from "@/screens/lists/words";

export type Lane = {
  title: string;
  icon: LucideIcon;
  route: Route;
  /** Pressed after `g`. */
  key?: string;
  /** The rows that it counts. */
  counts?: Filter;
  /** It is left out for a role that may not do this. */
  needs?: Operation;
  teamOnly?: boolean;
  /** Starts reading what its screen shows, before that is drawn. */
  prepare?: () => void;
};

export function enter({ prepare, route }: Lane): void {
  prepare?.();
  go(route);
}

function list(name: List, icon: LucideIcon, key: string): Lane {
  const counts: Filter = { lists: [name], lane: "open" };
  const route: Route = { screen: "list", list: name };
  return { title: LISTS[name].lane, icon, key, route, counts, prepare: () => readListAhead(counts) };
}

const TO_APPROVE: Filter = { lane: "attention", snoozed: false, states: ["awaiting_approval"] };

export const SECTIONS: { title?: string; lanes: Lane[] }[] = [
  {
    lanes: [
      { title: "Overview", icon: LayoutDashboard, key: "o", route: { screen: "overview" } },
      {
        title: "Cases",
        icon: Inbox,
        key: "c",
        route: { screen: "cases" },
        counts: { lane: "attention", snoozed: false },
      },
      {
        title: "Approvals",
        icon: UserRoundCheck,
        key: "v",
        route: { screen: "cases", filter: TO_APPROVE },
        counts: TO_APPROVE,
        teamOnly: true,
      },
      {
        title: "Runs",
        icon: CalendarClock,
        key: "r",
        route: { screen: "runs" },
        counts: { lists: ["runs"], late: true },
      },
      { title: "Policies", icon: BookOpen, key: "b", route: { screen: "book" } },
      { title: "Claims", icon: HandCoins, key: "i", route: { screen: "claims" } },
      {
        title: "Bank files",
        icon: Landmark,
        key: "k",
        route: { screen: "bank" },
        counts: { lists: ["bank_files"], lane: "open" },
      },
    ],
  },
  {
    title: "Lists",
    lanes: [
      list("premiums", ArrowDownToLine, "p"),
      list("payouts", ArrowUpFromLine, "y"),
      list("refunds", Undo2, "f"),
      list("notices", Send, "n"),
      list("cooling_off", Hourglass, "w"),
      list("arrivals", UserRoundPlus, "l"),
      list("inbox", Mails, "m"),
    ],
  },
  {
    title: "Office",
    lanes: [
      {
        title: "Period report",
        icon: FileChartColumn,
        key: "e",
        route: { screen: "report" },
        needs: "seeReports",
      },
      { title: "Audit log", icon: ScrollText, key: "a", route: { screen: "audit" }, needs: "seeReports" },
      { title: "Settings", icon: Settings, key: "s", route: { screen: "settings" } },
    ],
  },
];
