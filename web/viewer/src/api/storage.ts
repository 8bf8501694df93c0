// A browser may refuse storage, or have no room left in it. What is stored then lasts only as long as the page.

type Area = "localStorage" | "sessionStorage";

export function readStored(area: Area, name: string): string | null {
  try {
    return window[area].getItem(name);
  } catch {
    return null;
  }
}

/** A null removes it. */
export function writeStored(area: Area, name: string, value: string | null): void {
  try {
    if (value === null) window[area].removeItem(name);
    else window[area].setItem(name, value);
  } catch {
    return;
  }
}
