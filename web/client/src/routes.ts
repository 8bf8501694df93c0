// The addresses of the operations that take or give a file. The compiler holds them against the document.

import type { MediaTypeOf, Name, Operation, ParametersOf, Upload } from "./documented";
import type { operations, paths } from "./generated";

type Route<N extends Name> = {
  [Path in keyof paths]: {
    [Method in keyof paths[Path] & string]: paths[Path][Method] extends operations[N]
      ? { method: Uppercase<Method>; path: Path; takes?: MediaTypeOf<N> }
      : never;
  }[keyof paths[Path] & string];
}[keyof paths];

export const ROUTES = {
  "recordings.import": { method: "POST", path: "/api/recordings.import", takes: "application/octet-stream" },
  "runs.upload": { method: "POST", path: "/api/runs.upload", takes: "application/octet-stream" },
  "assets.streamVideo": { method: "PUT", path: "/api/threads/{id}/video", takes: "video/webm" },
  "assets.download": { method: "GET", path: "/api/assets/{id}" },
  "recordings.trace": { method: "GET", path: "/api/recordings/{id}/trace" },
  "threads.bundle": { method: "GET", path: "/api/threads/{id}/archive" },
  "subjects.bundle": { method: "POST", path: "/api/subjects/archive", takes: "application/json" },
} as const satisfies { [N in Exclude<Name, Operation>]?: Route<N> } & Record<Upload, object>;

export const SESSION_PATH = "/api/session";

/** Puts the parameters that the path names into it, and the others into the query. */
export function pathOf<N extends keyof typeof ROUTES>(operation: N, parameters: ParametersOf<N>): string {
  let path: string = ROUTES[operation].path;
  const query = new URLSearchParams();
  for (const [name, value] of Object.entries(parameters as object)) {
    if (path.includes(`{${name}}`)) path = path.replace(`{${name}}`, encodeURIComponent(value));
    else if (value !== undefined) for (const item of [value].flat()) query.append(name, item);
  }
  return query.size > 0 ? `${path}?${query}` : path;
}
