import { QueryClientProvider } from "@tanstack/react-query";
import { I18nProvider } from "react-aria-components";
import { createRoot } from "react-dom/client";
import { queries } from "./lib/api";
import { LOCALE } from "./lib/format";
import { onKeyDown } from "./lib/shortcuts";
import { followTheme } from "./lib/theme";
import { App } from "./shell/App";
import "./styles.css";

followTheme();
window.addEventListener("keydown", onKeyDown);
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
