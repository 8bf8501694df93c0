import { once } from "node:events";
import { createServer, type IncomingMessage, request, type RequestListener, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";

export const IDENTITY_HEADER = "x-forwarded-email";
export const GROUPS_HEADER = "x-forwarded-groups";

/** Serves on a loopback port of its own while `use` runs. */
export async function withSite(answer: RequestListener, use: (url: string) => Promise<void>): Promise<void> {
  const site = createServer(answer).listen(0, "127.0.0.1");
  await once(site, "listening");
  try {
    await use(`http://127.0.0.1:${(site.address() as AddressInfo).port}`);
  } finally {
    site.close();
    site.closeAllConnections();
  }
}

/** A company's proxy in small: `/login?email=…&groups=…` signs in, and only then is a request passed on. */
export function signOnProxy(upstream: string): RequestListener {
  return (incoming, outgoing) => {
    const { pathname, search } = new URL(incoming.url ?? "/", upstream);
    if (pathname === "/login") {
      return outgoing.writeHead(302, { "set-cookie": `person=${search.slice(1)}; HttpOnly`, location: "/" }).end();
    }
    const person = new URLSearchParams(/(?:^|; )person=([^;]*)/.exec(incoming.headers.cookie ?? "")?.[1]);
    const email = person.get("email");
    if (!email) return outgoing.writeHead(401).end("Sign in at /login");
    const headers = { ...incoming.headers, [IDENTITY_HEADER]: email, [GROUPS_HEADER]: person.get("groups") ?? "" };
    passOn(upstream, incoming, outgoing, headers);
  };
}

export function passOn(
  upstream: string,
  incoming: IncomingMessage,
  outgoing: ServerResponse,
  headers = incoming.headers,
) {
  const passed = request(upstream + incoming.url, { method: incoming.method, headers }, (answer) =>
    answer.pipe(outgoing.writeHead(answer.statusCode ?? 502, answer.headers)),
  );
  incoming.pipe(passed.on("error", () => outgoing.destroy()));
}
