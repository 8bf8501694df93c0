import { inSession, onKeyLeft } from "./session";
import { fetchBlob, fetchData, fetchFile, type Parsing, type Reviver } from "./transport";

let bearer: string | undefined;

/** From now on requests carry this token, and no cookie. */
export function authorizeWith(token: string): void {
  bearer = token;
}

export function hasToken(): boolean {
  return bearer !== undefined;
}

function authorized<T>(send: (init: RequestInit) => Promise<T>): Promise<T> {
  if (bearer === undefined) return inSession((headers) => send({ headers }));
  return send({ headers: { Authorization: `Bearer ${bearer}` }, credentials: "omit" });
}

/** Reads that were sent before the page at `path` could ask for them. */
const sentAhead = new Map<string, { path: string; answer: Promise<unknown> }>();
onKeyLeft(() => sentAhead.clear());

/** The first `call` of the same read on this page gets this answer, or this failure. */
export function callAhead<T>(operation: string, input: object, parseAfter?: Promise<void>): Promise<T | undefined> {
  const answer = post<T>(operation, JSON.stringify(input), undefined, { after: parseAfter });
  sentAhead.set(operation + JSON.stringify(input), { path: location.pathname, answer });
  return answer.catch(() => undefined);
}

export function call<T>(operation: string, input: object = {}, signal?: AbortSignal, reviver?: Reviver): Promise<T> {
  const body = JSON.stringify(input);
  const ahead = sentAhead.get(operation + body);
  sentAhead.delete(operation + body);
  if (ahead?.path === location.pathname) return ahead.answer as Promise<T>;
  return post(operation, body, signal, { reviver });
}

function post<T>(operation: string, body: string, signal: AbortSignal | undefined, parsing: Parsing): Promise<T> {
  return authorized((init) => fetchData<T>(`/api/${operation}`, { ...posting(body, init), signal }, parsing));
}

function posting(body: string, init: RequestInit): RequestInit {
  return { ...init, method: "POST", headers: { ...init.headers, "Content-Type": "application/json" }, body };
}

export function download(path: string, signal?: AbortSignal): Promise<Blob> {
  return authorized((init) => fetchBlob(path, { ...init, signal }));
}

/** For a file that is asked for in a request's body, and that the server names. */
export function downloadNamed(path: string, input: object): Promise<File> {
  return authorized((init) => fetchFile(path, posting(JSON.stringify(input), init)));
}
