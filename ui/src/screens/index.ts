import type { ComponentType } from "react";
import type { Screens } from "@/lib/route";
import { Book } from "./book/Book";
import { Cases } from "./cases/Cases";
import { RowPage } from "./cases/RowPage";
import { TodoList } from "./lists/TodoList";
import { Overview } from "./overview/Overview";
import { Policy } from "./policy/Policy";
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
};
