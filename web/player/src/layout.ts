import { useState } from "react";

const LAYOUTS = ["compact", "larger", "beside"] as const;
export type Layout = (typeof LAYOUTS)[number];

const STORAGE_KEY = "playhead.player.layout";

/** A browser may refuse storage, and then the choice lasts as long as the page. */
function withStorage<T>(access: (storage: Storage) => T): T | undefined {
  try {
    return access(localStorage);
  } catch {
    return undefined;
  }
}

export function useLayout(): [Layout, (layout: Layout) => void] {
  const [layout, setLayout] = useState<Layout>(() => {
    const stored = withStorage((storage) => storage.getItem(STORAGE_KEY));
    return LAYOUTS.find((known) => known === stored) ?? "compact";
  });
  const choose = (chosen: Layout): void => {
    setLayout(chosen);
    withStorage((storage) => storage.setItem(STORAGE_KEY, chosen));
  };
  return [layout, choose];
}
