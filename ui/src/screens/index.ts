import type { ComponentType } from "react";
import type { Screens } from "@/lib/route";
import { Audit } from "./audit/Audit";
import { Bank } from "./bank/Bank";
import { Book } from "./book/Book";
import { Cases } from "./cases/Cases";
import { RowPage } from "./cases/RowPage";
import { Claims } from "./claims/Claims";
import { TodoList } from "./lists/TodoList";
import { Overview } from "./overview/Overview";
import { Policy } from "./policy/Policy";
import { Report } from "./report/Report";
import { ReportRows } from "./report/ReportRows";
import { Runs } from "./runs/Runs";
import { Settings } from "./settings/Settings";
import { Setup } from "./setup/Setup";

export const SCREENS: { [Name in keyof Screens]: ComponentType<Screens[Name]> } = {
  overview: Overview,
  cases: Cases,
  list: TodoList,
  row: RowPage,
  policy: Policy,
  runs: Runs,
  settings: Settings,
  book: Book,
  setup: Setup,
  claims: Claims,
  bank: Bank,
  report: Report,
  reportRows: ReportRows,
  audit: Audit,
};
