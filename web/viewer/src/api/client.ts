import { inSession } from "./session";
import { fetchBlob, fetchData, type Reviver } from "./transport";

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

export function call<T>(operation: string, input: object = {}, signal?: AbortSignal, reviver?: Reviver): Promise<T> {
  const body = JSON.stringify(input);
  return authorized((init) => {
    const headers = { ...init.headers, "Content-Type": "application/json" };
    return fetchData<T>(`/api/${operation}`, { ...init, method: "POST", headers, body, signal }, reviver);
  });
}

export function download(path: string, signal?: AbortSignal): Promise<Blob> {
  return authorized((init) => fetchBlob(path, { ...init, signal }));
}
