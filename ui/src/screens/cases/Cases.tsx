import { Page } from "@/kit/Page";

declare module "@/lib/route" {
  interface Screens {
    cases: object;
  }
}

export function Cases() {
  return <Page title="Cases">{null}</Page>;
}
