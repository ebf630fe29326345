import { Page } from "@/kit/Page";

declare module "@/lib/route" {
  interface Screens {
    settings: object;
  }
}

export function Settings() {
  return <Page title="Settings">{null}</Page>;
}
