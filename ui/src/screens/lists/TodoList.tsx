import type { ReactNode } from "react";
import type { Filter, List } from "@/bindings";
import { declared, listOf } from "@/lib/declared";
import { BordereauxButtons } from "@/screens/bordereaux/Bordereaux";
import { PostButtons } from "@/screens/notices/Post";
import { HitsButtons, ScreeningButtons } from "@/screens/screening/Screening";
import type { ColumnName } from "./columns";
import type { Scopes } from "./Filters";
import { IntakeButtons } from "./Intake";
import { Workbench } from "./Workbench";

const SCOPES: Scopes = [
  ["Open", { lane: "open" }],
  ["Late", { lane: "open", late: true }],
  ["With a person", { lane: "attention" }],
  ["All", {}],
];

const NARROW: ColumnName[] = ["holder", "policy", "state", "amount", "deadline"];

const NOTICES: ColumnName[] = ["holder", "policy", "kind", "state", "cause", "next", "deadline"];
const NOTICES_NARROW: ColumnName[] = ["holder", "kind", "state", "deadline"];

const ENTERED: ColumnName[] = ["id", "name", "about", "state", "cause", "next", "deadline"];
const ENTERED_NARROW: ColumnName[] = ["id", "name", "state", "deadline"];

/** The buttons of lists whose rows have a name of their own, and come by no intake. */
const BUTTONS: Partial<Record<List, ReactNode>> = {
  screening: <ScreeningButtons />,
  hits: <HitsButtons />,
  bordereaux: <BordereauxButtons />,
};

/** Without a list, the rows of every list. */
export function TodoList({ list, filter }: { list?: List; filter?: Filter }) {
  const wide: ColumnName[] = [
    "holder",
    "policy",
    list ? "due" : "kind",
    "state",
    "cause",
    "next",
    "amount",
    "deadline",
  ];
  const intake = declared.intakes.find((it) => it.list === list);
  const buttons = intake ? <IntakeButtons intake={intake} /> : list && BUTTONS[list];
  const ofLetters = list === "notices" || list === "statements";
  const usual = ofLetters ? [NOTICES, NOTICES_NARROW] : [wide, NARROW];
  return (
    <Workbench
      title={list ? listOf(list).title : "All lists"}
      base={{ lists: list ? [list] : undefined, lane: "open" }}
      filter={filter}
      scopes={SCOPES}
      facets={
        buttons
          ? ["state", "cause"]
          : list
            ? ["state", "cause", "period", "rail"]
            : ["kind", "state", "cause", "period"]
      }
      columns={({ narrow }) => (buttons ? [ENTERED, ENTERED_NARROW] : usual)[Number(narrow)] ?? wide}
      buttons={ofLetters ? <PostButtons /> : buttons}
      clear={list ? listOf(list).clear : "Nothing is owed."}
    />
  );
}
