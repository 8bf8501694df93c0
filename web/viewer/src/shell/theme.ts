import { recall } from "./preferences";

export const THEMES = { system: "System", light: "Light", dark: "Dark" };

export function savedTheme(): string {
  const theme = recall("theme");
  return theme && Object.hasOwn(THEMES, theme) ? theme : "system";
}

export function applyTheme(theme: string): void {
  if (theme === "system") delete document.documentElement.dataset.theme;
  else document.documentElement.dataset.theme = theme;
}
