// A browser may refuse storage. A choice then lasts as long as the page.

type Preference = "theme" | "project" | `queries.v1.${string}`;

export function recall(name: Preference): string | null {
  try {
    return localStorage.getItem(`playhead.${name}`);
  } catch {
    return null;
  }
}

export function remember(name: Preference, value: string): void {
  try {
    localStorage.setItem(`playhead.${name}`, value);
  } catch {
    return;
  }
}
