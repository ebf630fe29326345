import { preference } from "./store";

export type Theme = "system" | "light" | "dark";

const systemDark = matchMedia("(prefers-color-scheme: dark)");

export const theme = preference<Theme>("theme", "system");

export function isDark(chosen: Theme): boolean {
  return chosen === "system" ? systemDark.matches : chosen === "dark";
}

export function followTheme(): void {
  const apply = () => {
    document.documentElement.dataset.theme = isDark(theme.get()) ? "dark" : "light";
  };
  apply();
  theme.subscribe(apply);
  systemDark.addEventListener("change", apply);
}
