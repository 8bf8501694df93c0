// Records each stylesheet, font and image that the page has loaded and that its replay names.

import { type AssetPayload, assetUrl, replaceReferences } from "@playhead/recording";
import { looksStatic } from "../assets/addresses";
import { type AnonymousCopy, fetchAnonymously } from "../assets/anonymous";
import { picturesOf } from "../session/options";
import type { Session } from "../session/session";
import { bytesOf } from "./bodies";
import type { Debugger } from "./connection";
import { type Resource, setBounded, watchResources } from "./resources";

/** The server's limit for one asset, less what base64 adds. */
const MAX_FILE_BYTES = 6 * 2 ** 20;
const MOST_AT_ONCE = 4;

export interface AssetOptions {
  /** A test may have answered the page's requests itself, and then nothing else must reach those servers. */
  mayBeMocked?: boolean;
}

function base64Of(bytes: Uint8Array): string {
  let binary = "";
  for (let at = 0; at < bytes.length; at += 8192) binary += String.fromCharCode(...bytes.subarray(at, at + 8192));
  return btoa(binary);
}

function isForOneVisitor(headers: Record<string, string>): boolean {
  const lines = Object.entries(headers).map(([name, value]) => `${name}: ${value}`);
  return lines.some((line) => /^(cache-control:.*\b(private|no-store)|vary:.*(cookie|authorization|\*))/is.test(line));
}

export class AssetReader {
  private readonly unread = new Map<string, Resource>();
  private readonly judged = new Map<string, true>();
  private readonly queue: Resource[] = [];
  private readonly workers = new Set<Promise<void>>();

  constructor(
    private readonly cdp: Debugger,
    private readonly session: Session,
    private readonly options: AssetOptions,
  ) {}

  async start(): Promise<void> {
    this.session.assets.uses.onUse = (url) => this.consider(url);
    await watchResources(this.cdp, (resource) => {
      setBounded(this.unread, resource.url, resource);
      this.consider(resource.url);
    }).catch(() => this.noteLoss());
  }

  async settled(): Promise<void> {
    while (this.workers.size > 0) await Promise.all(this.workers);
  }

  private consider(url: string): void {
    const [resource, { assets }] = [this.unread.get(url), this.session];
    if (!resource || !assets.uses.of(url) || assets.has(url) || this.judged.has(url)) return;
    this.unread.delete(url);
    setBounded(this.judged, url, true);
    this.queue.push(resource);
    if (this.workers.size >= MOST_AT_ONCE) return;
    const worker = this.work().finally(() => this.workers.delete(worker));
    this.workers.add(worker);
  }

  private async work(): Promise<void> {
    // The session may be in the middle of the event that named it.
    await Promise.resolve();
    for (let next = this.queue.shift(); next && !this.session.hasEnded; next = this.queue.shift()) {
      const asset = await this.read(next);
      if (asset) this.session.addAsset(asset);
    }
  }

  private async read(resource: Resource): Promise<AssetPayload | undefined> {
    const { url, kind, bytes } = resource;
    if (bytes > MAX_FILE_BYTES) return this.noteLoss();
    if (kind === "image") return this.readImage(resource);
    if (url.startsWith("blob:") && kind === "font") return undefined;
    const content = (await this.bodyOf(resource)) ?? (await this.askAgain(resource))?.bytes;
    if (!content) return this.retryLater(url);
    if (kind === "stylesheet")
      return { url, _cssText: withWholeAddresses(new TextDecoder().decode(content), resource) };
    // Servers give fonts all kinds of types, and browsers go by the content.
    return { url, _dataUrl: `data:font/woff2;base64,${base64Of(content)}` };
  }

  private async readImage(resource: Resource): Promise<AssetPayload | undefined> {
    const { url, mimeType, request } = resource;
    const assetOf = (content: Uint8Array): AssetPayload => ({
      url,
      _dataUrl: `data:${mimeType};base64,${base64Of(content)}`,
    });
    const mayBeStatic = this.mayBeStatic(resource);
    const keepsPersonal = picturesOf(this.session.state).personalImages;
    if (!mayBeStatic && !keepsPersonal) return undefined;
    const shown = await this.bodyOf(resource);
    if (mayBeStatic && shown && request?.isAnonymous) return assetOf(shown);
    const copy = mayBeStatic || !shown ? await this.askAgain(resource) : undefined;
    // Of what was loaded before the start, the browser tells only the length.
    const isSame =
      copy &&
      (shown ? base64Of(shown) === base64Of(copy.bytes) : Boolean(request) || copy.bytes.length === resource.bytes);
    if (mayBeStatic && isSame && !isForOneVisitor(copy.headers)) return assetOf(copy.bytes);
    const content = shown ?? (isSame ? copy.bytes : undefined);
    return keepsPersonal && content ? { ...assetOf(content), isPersonal: true } : undefined;
  }

  private mayBeStatic({ url, finalUrl, request }: Resource): boolean {
    const use = this.session.assets.uses.of(url);
    const isStatic = (it: string): boolean =>
      looksStatic(it, { isInSheet: use === "sheet", isOwnOrigin: this.session.approves(it) });
    return use !== "personal" && isStatic(url) && isStatic(finalUrl) && !isForOneVisitor(request?.headers ?? {});
  }

  /** The browser forgets a body when the page is left. */
  private async bodyOf({ request }: Resource): Promise<Uint8Array | undefined> {
    const answer =
      request && (await this.cdp.send("Network.getResponseBody", { requestId: request.id }).catch(() => {}));
    if (!answer?.body) return undefined;
    const { body, base64Encoded } = answer;
    return base64Encoded ? bytesOf(body) : new TextEncoder().encode(body);
  }

  private async askAgain(resource: Resource): Promise<AnonymousCopy | undefined> {
    return this.mayAskFor(resource) ? fetchAnonymously(resource.finalUrl, MAX_FILE_BYTES) : undefined;
  }

  /** The page must not get the host to reach a server that the browser did not. */
  private mayAskFor({ finalUrl, request }: Resource): boolean {
    if (!finalUrl.startsWith("http") || request?.answeredBy === "mock") return false;
    if (request?.answeredBy === "server" || this.session.approves(finalUrl)) return true;
    return !request && !this.options.mayBeMocked;
  }

  /** The page may load it again. */
  private retryLater(url: string): undefined {
    this.judged.delete(url);
    return this.noteLoss();
  }

  private noteLoss(): undefined {
    this.session.cover("assets", "partial", "Some images, fonts or stylesheets could not be read.");
    return undefined;
  }
}

/** As rrweb gives those of the page's own sheets. After a redirect, they start from where it led. */
function withWholeAddresses(css: string, { finalUrl }: Resource): string {
  return replaceReferences(css, ({ address, conditions }) => {
    if (!assetUrl(address, finalUrl)) return undefined;
    const whole = `url("${new URL(address, finalUrl).href}")`;
    return conditions === undefined ? whole : `@import ${whole} ${conditions};`;
  });
}
