import "@playhead/player/theme.css";
import "./common.css";
import type { ReactNode } from "react";
import { createRoot } from "react-dom/client";
import { loadSettings } from "../settings";

async function applyAppearance(): Promise<void> {
  const { appearance } = (await loadSettings()).settings;
  if (appearance === "device") delete document.documentElement.dataset.theme;
  else document.documentElement.dataset.theme = appearance;
}

export function mount(page: ReactNode): void {
  chrome.storage.onChanged.addListener(applyAppearance);
  void applyAppearance().finally(() => createRoot(document.body).render(page));
}
