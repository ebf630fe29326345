import { Audit } from "./audit/Audit";
import { Bank } from "./bank/Bank";
import { Book } from "./book/Book";
import { Cases } from "./cases/Cases";
import { RowPage } from "./cases/RowPage";
import { Claims } from "./claims/Claims";
import { Feeds } from "./feeds/Feeds";
import { TodoList } from "./lists/TodoList";
import { MonthEnd } from "./month/MonthEnd";
import { Journal, OpenItemRows } from "./month/Rows";
import { Overview } from "./overview/Overview";
import { Policy } from "./policy/Policy";
import { Receipts } from "./receipts/Receipts";
import { Report } from "./report/Report";
import { ReportRows } from "./report/ReportRows";
import { Runs } from "./runs/Runs";
import { Settings } from "./settings/Settings";
import { Setup } from "./setup/Setup";

export const SCREENS = {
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
  feeds: Feeds,
  receipts: Receipts,
  report: Report,
  reportRows: ReportRows,
  monthEnd: MonthEnd,
  journal: Journal,
  openItems: OpenItemRows,
  audit: Audit,
};

type PropsOf<Screen> = Screen extends (props: infer Props) => unknown ? Props : never;
type ScreenProps = { [Name in keyof typeof SCREENS]: PropsOf<(typeof SCREENS)[Name]> };

declare module "@/lib/route" {
  interface Screens extends ScreenProps {}
}
