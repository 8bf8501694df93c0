// What a browser does by itself when it loads a page, for pages that are not loaded.

import { useEffect, useRef } from "react";
import type { AroundNavHandler } from "wouter";

export const MAIN_ID = "main";

export function focusMain(): void {
  document.getElementById(MAIN_ID)?.focus({ preventScroll: true });
}

/** Going back does not come through here, so it keeps the place that the browser remembers. */
export const startAtTop: AroundNavHandler = (navigate, to, options) => {
  navigate(to, options);
  scrollTo(0, 0);
};

/** The link that was followed may have gone with its page, and the focus with it. */
export function useFocusOnArrival(path: string): void {
  const former = useRef(path);
  useEffect(() => {
    if (former.current !== path && document.activeElement === document.body) focusMain();
    former.current = path;
  }, [path]);
}
