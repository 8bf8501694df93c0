import type { Options } from "./api";

/** The server's two addresses for pages. Requests carry no cookie and no header, and so need no preflight. */
export class Endpoint {
  readonly prefix: string;
  /** Taken before it is hooked. */
  private readonly fetch = fetch.bind(window);

  constructor(private readonly options: Options) {
    this.prefix = new URL(`${options.server.replace(/\/$/, "")}/ingest/v1/`, location.href).href;
  }

  getConfig(): Promise<Response> {
    return this.call("config", "", {});
  }

  /** With `keepalive`, the request outlives the page. */
  postSegment(body: BodyInit, keepalive: boolean): Promise<Response> {
    return this.call("segments", `&sentAt=${Date.now()}`, { method: "POST", body, keepalive });
  }

  private async call(path: string, query: string, request: RequestInit): Promise<Response> {
    return this.fetch(`${this.prefix}${path}?key=${encodeURIComponent(this.options.key)}${query}`, {
      ...request,
      credentials: "omit",
      referrerPolicy: "strict-origin",
      signal: AbortSignal.timeout(120_000),
    });
  }
}
