// A subject's id names a person, and an address goes into the browser's history and a proxy's log. So an address holds
// a random stand-in, which means something only until the page is loaded again.

import { onKeyLeft } from "../api/session";
import { newId } from "../thread/ids";

const subjects = new Map<string, string>();
onKeyLeft(() => subjects.clear());

export function standInFor(subjectId: string): string {
  const [standIn = newId()] = [...subjects].find(([, known]) => known === subjectId) ?? [];
  subjects.set(standIn, subjectId);
  return standIn;
}

export function subjectBehind(standIn: string): string | undefined {
  return subjects.get(standIn);
}
