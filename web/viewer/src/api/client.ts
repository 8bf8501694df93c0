// Gives the client's requests this page's credentials, and the answers that were read ahead.

import type { Answer, Input, Operation, Options, ParametersOf, Upload } from "@playhead/client";
import { client, inSession, onKeyLeft } from "./session";

let bearer: string | undefined;

/** From now on requests carry this token, and no cookie. */
export function authorizeWith(token: string): void {
  bearer = token;
}

export function hasToken(): boolean {
  return bearer !== undefined;
}

function authorized<T>(send: (access: Options) => Promise<T>): Promise<T> {
  return bearer === undefined ? inSession(send) : send({ key: bearer, credentials: "omit" });
}

/** Reads that were sent before the page at `path` could ask for them. */
const sentAhead = new Map<string, { path: string; answer: Promise<unknown> }>();
onKeyLeft(() => sentAhead.clear());

/** The first `call` of the same read on this page gets this answer, or this failure. */
export function callAhead<N extends Operation>(
  operation: N,
  input: Input<N>,
  parseAfter?: Promise<void>,
): Promise<Answer<N> | undefined> {
  const answer = authorized((access) => client.call(operation, input, { ...access, parseAfter }));
  sentAhead.set(operation + JSON.stringify(input), { path: location.pathname, answer });
  return answer.catch(() => undefined);
}

export function call<N extends Operation>(operation: N, input: Input<N>, options?: Options): Promise<Answer<N>> {
  const read = operation + JSON.stringify(input);
  const ahead = sentAhead.get(read);
  sentAhead.delete(read);
  if (ahead?.path === location.pathname) return ahead.answer as Promise<Answer<N>>;
  return authorized((access) => client.call(operation, input, { ...access, ...options }));
}

export function upload<N extends Upload>(
  operation: N,
  parameters: ParametersOf<N>,
  file: Blob,
  options: Options,
): Promise<Answer<N>> {
  return inSession((access) => client.upload(operation, parameters, file, { ...access, ...options }));
}

export function download(path: string, signal?: AbortSignal): Promise<Blob> {
  return authorized((access) => client.download(path, { ...access, signal }));
}

export function downloadSubject(subject: Input<"subjects.bundle">): Promise<File> {
  return authorized((access) => client.downloadSubject(subject, access));
}
