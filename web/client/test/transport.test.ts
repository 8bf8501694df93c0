import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { expect, onTestFinished, test } from "vitest";
import { Client, pathOf } from "../src";

type Step = (response: ServerResponse) => void;

const success: Step = (response) => response.end('{"ok": true, "data": {"items": []}}');
const hangUp: Step = (response) => response.destroy();
const silence: Step = () => {};

function refusal(status: number, code: string, headers: Record<string, string> = {}): Step {
  const error = { code, message: "not now", details: { reason: "busy" } };
  return (response) => response.writeHead(status, headers).end(JSON.stringify({ ok: false, error }));
}

/** A server that gives each request the next step. */
async function serve(...steps: Step[]) {
  const seen: (Pick<IncomingMessage, "method" | "url" | "headers"> & { body: string })[] = [];
  const server = createServer(async (request, response) => {
    const { method, url, headers } = request;
    seen.push({ method, url, headers, body: await text(request) });
    steps.shift()?.(response);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, seen };
}

test("a file goes to its operation's address, with the key and the parameters that are given", async () => {
  const { url, seen } = await serve(success);
  const about = { id: "a/b", durationMs: 5, idempotencyKey: "x y", subjectId: undefined };
  await new Client(url, { key: "k" }).upload("assets.streamVideo", about, new Blob(["frames"]));
  expect(seen).toMatchObject([
    {
      method: "PUT",
      url: "/api/threads/a%2Fb/video?durationMs=5&idempotencyKey=x+y",
      headers: { authorization: "Bearer k", "content-type": "video/webm" },
      body: "frames",
    },
  ]);
  expect(pathOf("recordings.import", { tag: ["a=1", "b=2"] })).toBe("/api/recordings.import?tag=a%3D1&tag=b%3D2");
});

test("a download has the server's name for it, and a refusal is no file", async () => {
  const headers = { "Content-Disposition": 'attachment; filename="a.tar.gz"' };
  const { url } = await serve((response) => response.writeHead(200, headers).end("bytes"), refusal(403, "FORBIDDEN"));
  const file = await new Client(url).download("/file");
  expect([file.name, await file.text()]).toEqual(["a.tar.gz", "bytes"]);
  await expect(new Client(url).download("/file")).rejects.toMatchObject({ code: "FORBIDDEN" });
});

test.each<[string, Step, object]>([
  ["a refusal", refusal(503, "UNAVAILABLE"), { code: "UNAVAILABLE", status: 503, details: { reason: "busy" } }],
  ["a proxy's page", (response) => response.writeHead(502).end("<h1>"), { code: "BAD_ANSWER", status: 502 }],
  ["a lost connection", hangUp, { code: "NETWORK", status: 0 }],
  ["half an answer", (response) => response.write("{", () => response.destroy()), { code: "NETWORK", status: 0 }],
])("%s is an error with a code, and is not tried again unasked", async (_, step, expected) => {
  const { url, seen } = await serve(step, success);
  await expect(new Client(url).call("projects.list", {})).rejects.toMatchObject({ name: "ApiError", ...expected });
  expect(seen).toHaveLength(1);
});

test("a silent server counts as unreachable, but a caller that gives up gets its own reason", async () => {
  const client = new Client((await serve(silence)).url, { timeoutMs: 50, explain: ({ code }) => `told: ${code}` });
  await expect(client.call("projects.list", {})).rejects.toThrow("told: NETWORK");
  await expect(client.call("projects.list", {}, { signal: AbortSignal.abort("left") })).rejects.toBe("left");
});

test("what may pass is sent again as it was, up to the number of tries", { timeout: 30_000 }, async () => {
  const limited = refusal(429, "RATE_LIMITED", { "Retry-After": "0.01" });
  const { url, seen } = await serve(hangUp, refusal(503, "UNAVAILABLE"), limited, success);
  await new Client(url, { tries: 4 }).call("threads.get", { threadId: "t" });
  expect(seen.map(({ body }) => body)).toEqual(Array(4).fill('{"threadId":"t"}'));

  const lasting = new Client((await serve(limited, limited, success)).url, { tries: 2 });
  await expect(lasting.call("projects.list", {})).rejects.toMatchObject({ code: "RATE_LIMITED" });
  const refusing = new Client((await serve(refusal(409, "CONFLICT"), success)).url, { tries: 2 });
  await expect(refusing.call("projects.list", {})).rejects.toMatchObject({ code: "CONFLICT" });
});
