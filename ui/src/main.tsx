import { QueryClientProvider } from "@tanstack/react-query";
import { I18nProvider } from "react-aria-components";
import { createRoot } from "react-dom/client";
import { toast } from "./kit/Toast";
import { queries } from "./lib/api";
import { LOCALE } from "./lib/format";
import { listenForKeys } from "./lib/shortcuts";
import { followTheme } from "./lib/theme";
import { App } from "./shell/App";
import "./styles.css";

followTheme();
listenForKeys(() =>
  toast("There is no field to type into here. Press Esc to use the shortcuts again.", "hint"),
);
// The webview's own menu is good for copying and pasting. Elsewhere it offers only to reload and go back.
window.addEventListener("contextmenu", (event) => {
  const inField = (event.target as HTMLElement).matches("input, textarea");
  if (!inField && getSelection()?.isCollapsed) event.preventDefault();
});

createRoot(document.getElementById("root") as HTMLElement).render(
  <I18nProvider locale={LOCALE}>
    <QueryClientProvider client={queries}>
      <App />
    </QueryClientProvider>
  </I18nProvider>,
);
