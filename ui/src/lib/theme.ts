import { useLayoutEffect } from "react";
import { preference } from "./store";

export type Theme = "system" | "light" | "dark";

export const theme = preference<Theme>("theme", "system");

export function useTheme(): void {
  const chosen = theme.use();
  useLayoutEffect(() => {
    const dark = matchMedia("(prefers-color-scheme: dark)");
    const apply = () => {
      document.documentElement.dataset.theme = chosen !== "system" ? chosen : dark.matches ? "dark" : "light";
    };
    apply();
    dark.addEventListener("change", apply);
    return () => dark.removeEventListener("change", apply);
  }, [chosen]);
}
