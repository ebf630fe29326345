import {
  ArrowDownToLine,
  ArrowLeftRight,
  ArrowUpFromLine,
  Banknote,
  BookOpen,
  CalendarClock,
  FileChartColumn,
  HandCoins,
  Hourglass,
  Inbox,
  Landmark,
  LayoutDashboard,
  ListTodo,
  type LucideIcon,
  Mails,
  Scale,
  ScrollText,
  Send,
  Settings,
  Undo2,
  UserRoundCheck,
  UserRoundPlus,
} from "lucide-react";
import type { Filter, Operation } from "@/bindings";
import { declared } from "@/lib/declared";
import { go, type Route } from "@/lib/route";
import { readListAhead } from "@/screens/lists/source";
import { UNMATCHED } from "@/screens/receipts/Receipts";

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

const LIST_ICONS: Record<string, LucideIcon> = {
  premiums: ArrowDownToLine,
  payouts: ArrowUpFromLine,
  refunds: Undo2,
  notices: Send,
  cooling_off: Hourglass,
  arrivals: UserRoundPlus,
  inbox: Mails,
};

function listLanes(): Lane[] {
  const lists = [...declared.lists].sort((a, b) => (a.sidebar?.[0] ?? 0) - (b.sidebar?.[0] ?? 0));
  return lists.flatMap(({ list, shortTitle: title, sidebar }): Lane[] => {
    const counts: Filter = { lists: [list], lane: "open" };
    const lane = { title, icon: LIST_ICONS[list] ?? ListTodo, counts, prepare: () => readListAhead(counts) };
    return sidebar ? [{ ...lane, key: sidebar[1], route: { screen: "list", list } }] : [];
  });
}

const TO_APPROVE: Filter = { lane: "attention", snoozed: false, states: ["awaiting_approval"] };

export const sections = (): { title?: string; lanes: Lane[] }[] => [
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
      { title: "Receipts", icon: Banknote, key: "u", route: { screen: "receipts" }, counts: UNMATCHED },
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
      {
        title: "Policy system",
        icon: ArrowLeftRight,
        key: "t",
        route: { screen: "feeds" },
        counts: { lists: ["feeds", "updates"] },
      },
    ],
  },
  { title: "Lists", lanes: listLanes() },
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
      { title: "Month end", icon: Scale, key: "j", route: { screen: "monthEnd" }, needs: "seeReports" },
      { title: "Audit log", icon: ScrollText, key: "a", route: { screen: "audit" }, needs: "seeReports" },
      { title: "Settings", icon: Settings, key: "s", route: { screen: "settings" } },
    ],
  },
];
