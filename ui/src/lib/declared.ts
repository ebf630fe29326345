import type { ActionKind, List, Session, TodoList } from "@/bindings";

/** What the core's slices declare. It comes with the session, and is the same for every store. */
export const declared: Pick<Session, "actions" | "intakes" | "lists" | "subjects"> = {
  actions: [],
  intakes: [],
  lists: [],
  subjects: {},
};

export const listOf = (name: List) => declared.lists.find(({ list }) => list === name) as TodoList;

export const subjectWords = (subject: string) => declared.subjects[subject.split(":")[0] ?? ""];

export const actionOf = (name: string) => declared.actions.find((kind) => kind.name === name) as ActionKind;
