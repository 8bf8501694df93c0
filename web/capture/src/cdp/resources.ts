import { assetUrl } from "@playhead/recording";
import type { Protocol } from "devtools-protocol";
import { MOST_ADDRESSES } from "../assets/uses";
import type { Debugger } from "./connection";

export type Kind = "image" | "font" | "stylesheet";

/** A `server` may have given it to the cache earlier. A service `worker` can answer for any address. */
type Answerer = "server" | "worker" | "mock";

/** A file that the page has loaded. */
export interface Resource {
  /** As the page named it, before any redirect. */
  url: string;
  finalUrl: string;
  kind: Kind;
  mimeType: string;
  bytes: number;
  /** Absent if it was loaded before the start. */
  request?: {
    id: string;
    /** It was seen on the wire, and nothing in it told who asked. */
    isAnonymous: boolean;
    answeredBy: Answerer;
    headers: Record<string, string>;
  };
}

interface Pending {
  firstUrl?: string;
  isAnonymous?: boolean;
  response?: Protocol.Network.ResponseReceivedEvent;
}

/** Any other header may be a credential. */
const PLAIN_HEADER =
  /^(:.*|accept.*|cache-control|connection|dnt|host|origin|pragma|priority|referer|sec-(ch|fetch|gpc).*|user-agent)$/i;

function kindOf(type: Protocol.Network.ResourceType, mimeType: string): Kind | undefined {
  if (type === "Stylesheet") return "stylesheet";
  if (type === "Font") return "font";
  // The file of a `use` element has no type of its own.
  return (type === "Image" || type === "Other") && mimeType.startsWith("image/") ? "image" : undefined;
}

export function setBounded<Value>(map: Map<string, Value>, key: string, value: Value): void {
  map.set(key, value);
  const [oldest = ""] = map.size > MOST_ADDRESSES ? map.keys() : [];
  map.delete(oldest);
}

function resourceOf({ firstUrl, isAnonymous = false, response: event }: Pending, bytes: number): Resource | undefined {
  if (!event || event.response.status >= 400) return undefined;
  const { url: finalUrl, mimeType, remoteIPAddress, fromDiskCache, fromServiceWorker, headers } = event.response;
  const [url, kind] = [assetUrl(firstUrl ?? finalUrl), kindOf(event.type, mimeType)];
  const isFromServer = Boolean(remoteIPAddress || fromDiskCache);
  const answeredBy: Answerer = fromServiceWorker ? "worker" : isFromServer ? "server" : "mock";
  const request = { id: event.requestId, isAnonymous: isAnonymous && !fromDiskCache, answeredBy, headers };
  return url && kind ? { url, finalUrl, kind, mimeType, bytes, request } : undefined;
}

function loadedIn({ resources, childFrames = [] }: Protocol.Page.FrameResourceTree): Resource[] {
  const own = resources.flatMap(({ url: finalUrl, type, mimeType, contentSize: bytes = 0, failed, canceled }) => {
    const [url, kind] = [assetUrl(finalUrl), kindOf(type, mimeType)];
    return url && kind && !failed && !canceled ? { url, finalUrl, kind, mimeType, bytes } : [];
  });
  return [...own, ...childFrames.flatMap(loadedIn)];
}

/** Tells of each stylesheet, font and image that the page has loaded, and of each that it loads from now on. */
export async function watchResources(cdp: Debugger, onLoaded: (resource: Resource) => void): Promise<void> {
  const requests = new Map<string, Pending>();
  const pending = (requestId: string): Pending => {
    const request = requests.get(requestId) ?? {};
    setBounded(requests, requestId, request);
    return request;
  };
  cdp.on("Network.requestWillBeSent", ({ requestId, request }) => {
    if (!request.url.startsWith("data:")) pending(requestId).firstUrl ??= request.url;
  });
  cdp.on("Network.requestWillBeSentExtraInfo", ({ requestId, headers }) => {
    const request = pending(requestId);
    request.isAnonymous = request.isAnonymous !== false && Object.keys(headers).every((it) => PLAIN_HEADER.test(it));
  });
  cdp.on("Network.responseReceived", (event) => void (pending(event.requestId).response = event));
  cdp.on("Network.loadingFailed", ({ requestId }) => void requests.delete(requestId));
  cdp.on("Network.loadingFinished", ({ requestId, encodedDataLength }) => {
    const resource = resourceOf(pending(requestId), encodedDataLength);
    requests.delete(requestId);
    if (resource) onLoaded(resource);
  });
  loadedIn((await cdp.send("Page.getResourceTree")).frameTree).forEach(onLoaded);
}
