import { Page } from "@/kit/Page";

declare module "@/lib/route" {
  interface Screens {
    list: { list: import("@/bindings").List };
  }
}

export function TodoList() {
  return <Page title="TodoList">{null}</Page>;
}
