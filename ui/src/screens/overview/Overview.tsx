import { Page } from "@/kit/Page";

declare module "@/lib/route" {
  interface Screens {
    overview: object;
  }
}

export function Overview() {
  return <Page title="Overview">{null}</Page>;
}
