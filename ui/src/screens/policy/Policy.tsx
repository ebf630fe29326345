import { Page } from "@/kit/Page";

declare module "@/lib/route" {
  interface Screens {
    policy: { id: string };
  }
}

export function Policy() {
  return <Page title="Policy">{null}</Page>;
}
