import { useMemo } from "react";
// wouter's own `useSearch` decodes the query once more, which breaks a value such as "%20".
import { navigate, useSearch } from "wouter/use-browser-location";

export function useParameters(): URLSearchParams {
  const search = useSearch();
  return useMemo(() => new URLSearchParams(search), [search]);
}

function searchWith(changes: Record<string, string>): string {
  const parameters = new URLSearchParams(location.search);
  for (const [name, value] of Object.entries(changes)) {
    if (value) parameters.set(name, value);
    else parameters.delete(name);
  }
  return parameters.size > 0 ? `?${parameters}` : "";
}

/** An empty value removes its parameter. Those that are not named stay. */
export function setParameters(changes: Record<string, string>, state?: object): void {
  const search = searchWith(changes);
  navigate(location.pathname + search, { state, replace: search === location.search });
}

/** The same, without a step in the history. */
export function replaceParameters(changes: Record<string, string>): void {
  navigate(location.pathname + searchWith(changes), { state: history.state, replace: true });
}
