import type { Protocol } from "devtools-protocol";
import { cut } from "../json";
import { MAX_BODY_CHARS, READABLE_TYPE } from "../limits";
import type { Debugger } from "./connection";

const MAX_ENCODED_BYTES = 32_768;
/** A longer request body is asked for, and only if it is wanted. */
export const MAX_INLINE_BODY_BYTES = 65_536;

export interface RequestBody {
  requestBody: string | null;
  requestBodyTruncated?: true;
}

export interface ResponseBody {
  responseBody: string | null;
  bodyOmitted: string | null;
}

export const omitted = (reason: string): ResponseBody => ({ responseBody: null, bodyOmitted: reason });

export function hasReadableBody({ hasPostData, headers }: Protocol.Network.Request): boolean {
  const type = Object.entries(headers).find(([name]) => name.toLowerCase() === "content-type")?.[1];
  return hasPostData === true && READABLE_TYPE.test(type ?? "");
}

/** The session cuts it to its final length, once it has masked it while its JSON still parses. */
export function requestBodyOf(text: string): RequestBody {
  const isCut = text.length > MAX_INLINE_BODY_BYTES;
  return { requestBody: cut(text, MAX_INLINE_BODY_BYTES), ...(isCut && { requestBodyTruncated: true }) };
}

export async function readRequestBody(cdp: Debugger, requestId: string): Promise<RequestBody> {
  const answer = await cdp.send("Network.getRequestPostData", { requestId }).catch(() => null);
  return answer ? requestBodyOf(textOf(answer.postData, answer.base64Encoded)) : { requestBody: null };
}

export async function readResponseBody(
  cdp: Debugger,
  { requestId, encodedDataLength }: Protocol.Network.LoadingFinishedEvent,
  mimeType: string,
): Promise<ResponseBody> {
  if (!READABLE_TYPE.test(mimeType)) return omitted("Not JSON, plain text or a form");
  if (encodedDataLength > MAX_ENCODED_BYTES) return omitted(`Larger than ${MAX_ENCODED_BYTES} bytes`);
  const answer = await cdp.send("Network.getResponseBody", { requestId }).catch(() => null);
  if (!answer) return omitted("The browser no longer had it");
  return ifShort(textOf(answer.body, answer.base64Encoded));
}

export function ifShort(text: string): ResponseBody {
  if (text.length > MAX_BODY_CHARS) return omitted(`Longer than ${MAX_BODY_CHARS} characters`);
  return { responseBody: text, bodyOmitted: null };
}

export function bytesOf(base64: string): Uint8Array {
  return Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0));
}

export function textOf(body: string, isBase64: boolean): string {
  return isBase64 ? new TextDecoder().decode(bytesOf(body)) : body;
}
