import { Dialogs } from "@/kit/Dialog";
import { Page } from "@/kit/Page";
import { Toasts } from "@/kit/Toast";
import { useTheme } from "@/lib/theme";
import { CloseWarning } from "./CloseWarning";

declare module "@/lib/route" {
  interface Screens {
    overview: object;
  }
}

export function App() {
  useTheme();
  return (
    <>
      <Page title="Owed">{null}</Page>
      <Dialogs />
      <CloseWarning />
      <Toasts />
    </>
  );
}
