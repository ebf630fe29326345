import { Page } from "@/kit/Page";

declare module "@/lib/route" {
  interface Screens {
    runs: { period?: string };
  }
}

export function Runs() {
  return <Page title="Runs">{null}</Page>;
}
