import {
  ArrowDownToLine,
  ArrowUpFromLine,
  BookOpen,
  CalendarClock,
  Hourglass,
  Inbox,
  LayoutDashboard,
  type LucideIcon,
  Mails,
  Send,
  Settings,
  Undo2,
  UserRoundPlus,
} from "lucide-react";
import type { Filter, List, Operation } from "@/bindings";
import type { Route } from "@/lib/route";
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
};

const list = (name: List, icon: LucideIcon, key: string): Lane => ({
  title: LISTS[name].lane,
  icon,
  key,
  route: { screen: "list", list: name },
  counts: { lists: [name], lane: "open" },
});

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
        title: "Runs",
        icon: CalendarClock,
        key: "r",
        route: { screen: "runs" },
        counts: { lists: ["runs"], late: true },
      },
      { title: "Policies", icon: BookOpen, key: "b", route: { screen: "book" } },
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
    lanes: [{ title: "Settings", icon: Settings, key: "s", route: { screen: "settings" } }],
  },
];
