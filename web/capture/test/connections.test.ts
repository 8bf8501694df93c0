// WebSockets and event streams.

import { once } from "node:events";
import type { AddressInfo } from "node:net";
import { expect, onTestFinished, test } from "vitest";
import { WebSocketServer } from "ws";
import { answer, capturing, coverageOf, dataOf, newPage, recordingPage, serve, useBrowser } from "./harness";
import { placesOf, redacted } from "./places";

useBrowser();

const withBodies = { privacy: { networkBodies: true } };
const [PASSWORD, TOKEN, EMAIL] = ["Tr0ub4dor-in-the-kiln", "zR8kq2Lm9Xv4Tb7Nc1Wd5Yh3", "ines.walnut@post.example"];

/** Sends each message back, and refuses the path `/closed`. */
async function serveEchoes() {
  const verifyClient = ({ req }, decide) => decide(req.url !== "/closed", 403);
  const server = new WebSocketServer({ host: "127.0.0.1", port: 0, verifyClient });
  server.on("connection", (socket) => socket.on("message", (data, binary) => socket.send(data, { binary })));
  await once(server, "listening");
  onTestFinished(() => server.close());
  return `ws://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

const PAGE = `<input type="password"><script>
  document.cookie = "sid=in-a-cookie";
  const next = (target, name) => new Promise((resolve) => target.addEventListener(name, resolve, { once: true }));
  const connect = (url) => next((window.socket = new WebSocket(url)), "open");
  async function say(...messages) {
    for (const message of messages) socket.send(message), await next(socket, "message");
  }
  const hangUp = () => (socket.close(), next(socket, "close"));
  async function listen(url) {
    const source = new EventSource(url);
    await next(source, "error");
    source.close();
  }
  const read = async (url) => (await fetch(url)).text();
</script>`;

const stream = (...events: string[]) => answer("text/event-stream", events.map((it) => `data: ${it}\n\n`).join(""));
const ended = { phase: expect.stringMatching(/finished|failed/) };
const bodiesOf = (recording) =>
  dataOf(recording, "network", { phase: "message" }).map((it) => it.requestBody ?? it.responseBody ?? it.bodyOmitted);

test("a WebSocket is a request, whose short texts are kept", async () => {
  const [url, { page, stop, seen }] = [`${await serveEchoes()}/live`, await recordingPage(PAGE, withBodies)];
  await page.evaluate(`connect("${url}").then(() => say("é", new Uint8Array(5), "a".repeat(16385))).then(hangUp)`);
  await seen("network", ended);

  const recording = await stop();
  const [request, ...later] = dataOf(recording, "network");
  const same = { requestId: request.requestId, url };
  const bothWays = (bytes: number, body: string | null, bodyOmitted: string | null) => [
    { ...same, phase: "message", direction: "sent", bytes, requestBody: body, bodyOmitted },
    { ...same, phase: "message", direction: "received", bytes, responseBody: body, bodyOmitted },
  ];
  expect(request).toMatchObject({ url, phase: "request", method: "GET", resourceType: "WebSocket" });
  expect(request.requestHeaders).toMatchObject({ Upgrade: "websocket" });
  expect(later).toEqual([
    expect.objectContaining({ ...same, phase: "response", status: 101 }),
    ...bothWays(2, "é", null),
    ...bothWays(5, null, "Not text"),
    ...bothWays(16_385, null, "Longer than 16384 characters"),
    expect.objectContaining({ ...same, phase: "finished", status: 101, error: null }),
  ]);
  expect(JSON.stringify(recording.events.filter(({ type }) => type === "network"))).not.toMatch(/cookie/i);
});

test("a WebSocket that is refused, or gets no answer, is a failed request", async () => {
  const cutting = (await serve({ "/": (request) => request.destroy() })).replace("http", "ws");
  const [refusing, { page, stop, seen }] = [await serveEchoes(), await recordingPage(PAGE)];
  for (const url of [`${refusing}/closed`, cutting]) await page.evaluate(`next(new WebSocket("${url}"), "close")`);
  await seen("network", ended, 2);

  expect(dataOf(await stop(), "network")).toMatchObject([
    { phase: "request" },
    { phase: "failed", status: 403, error: expect.stringMatching(/\w/) },
    { phase: "request" },
    { phase: "failed", status: null, error: expect.stringMatching(/\w/) },
  ]);
});

test.each(["listen", "read"])("the events of a stream are messages, with %s()", async (how) => {
  let goOn = () => {};
  const bytes = Buffer.from("data: one\n\n: a comment\nevent: price\ndata: 2 €\ndata: each\n\n");
  const slow = (_, response) => {
    const midCharacter = bytes.indexOf("€") + 1;
    response.writeHead(200, { "content-type": "text/event-stream" }).write(bytes.subarray(0, midCharacter));
    goOn = () => response.end(bytes.subarray(midCharacter));
  };
  const { page, url, stop, seen } = await recordingPage(PAGE, withBodies, { "/slow": slow, "/quick": stream("three") });
  const reading = page.evaluate(`${how}("/slow").then(() => ${how}("/quick"))`);
  await seen("network", { responseBody: "one" });
  goOn();
  await reading;
  await seen("network", { responseBody: "three" });

  const recording = await stop();
  const [{ requestId }] = dataOf(recording, "network", { phase: "request" });
  const same = { phase: "message", requestId, url: `${url}/slow`, direction: "received", bodyOmitted: null };
  expect(dataOf(recording, "network", { phase: "message" })).toEqual([
    { ...same, eventName: "message", responseBody: "one", bytes: 3 },
    { ...same, eventName: "price", responseBody: "2 €\neach", bytes: 10 },
    expect.objectContaining({ url: `${url}/quick`, responseBody: "three" }),
  ]);
});

test("a socket that was open before is heard too, but not in a pause", async () => {
  const [socket, url, page] = await Promise.all([serveEchoes(), serve({ "/": PAGE }), newPage()]);
  await page.goto(url);
  await page.evaluate(`connect("${socket}").then(() => say("before"))`);
  const { pause, resume, stop, seen } = await capturing(page, withBodies);
  await pause();
  await page.evaluate("say('in the pause')");
  await resume();
  await page.evaluate("say('after')");
  await seen("network", { responseBody: "after", url: null });

  expect(bodiesOf(await stop())).toEqual(["after", "after"]);
});

test("a socket of an origin that is not approved is not recorded", async () => {
  const [socket, other] = await Promise.all([serveEchoes(), serve({ "/": PAGE })]);
  const { page, url, stop, seen } = await recordingPage(PAGE, withBodies);
  for (const [address, word] of [
    [other, "away"],
    [url, "home"],
  ]) {
    await page.goto(address);
    await page.evaluate(`connect("${socket}/${word}").then(() => say("${word}"))`);
  }
  await seen("network", { responseBody: "home" });

  expect(JSON.stringify(dataOf(await stop(), "network"))).not.toContain("away");
});

test("a busy socket stops at its share, and the recording goes on", async () => {
  const { page, stop, seen } = await recordingPage(PAGE, { ...withBodies, limits: { maxEvents: 200 } });
  await page.evaluate(`connect("${await serveEchoes()}").then(() => say(...Array(150).fill("tick"))).then(hangUp)`);
  await seen("network", ended);

  const recording = await stop();
  expect(bodiesOf(recording)).toHaveLength(50);
  expect(coverageOf(recording).messages).toMatch(/^partial: Messages stop at/);
  expect(coverageOf(recording).capture).toBeUndefined();
});

async function recordSecrets(options) {
  const pieces = ["Write to", " rosa", ".hazel", "@mail", ".example", " today"].map((text) => JSON.stringify({ text }));
  const routes = {
    "/news": stream(JSON.stringify({ access_token: TOKEN }), `Sent to ${EMAIL}`),
    "/chat": stream(...pieces),
  };
  const { page, stop, seen } = await recordingPage(PAGE, options, routes);
  await page.fill("input", PASSWORD);
  await page.evaluate(`(async () => {
    await connect("${await serveEchoes()}");
    await say('42["greet","${PASSWORD}"]', '{"to":"${EMAIL}","card":"4242 4242 4242 4242","item":"blue mug"}');
    await Promise.all([hangUp(), listen("/news"), read("/news"), read("/chat")]);
  })()`);
  await seen("network", ended, 4);
  return stop();
}

const SECRETS = [PASSWORD, TOKEN, EMAIL, "4242 4242", "hazel"];
const EVIDENCE = ["greet", "blue mug", "Sent to", "Write to"];

test("capture masks the credentials in messages, and the server the rest, also in pieces", async () => {
  const recording = await recordSecrets(withBodies);
  const clean = await redacted(recording);

  expect(placesOf([PASSWORD, TOKEN, EMAIL, "hazel"], recording)).toEqual([`network: ${EMAIL}`, "network: hazel"]);
  expect(placesOf(EVIDENCE, clean)).toHaveLength(EVIDENCE.length);
  expect(placesOf(SECRETS, clean)).toEqual([]);
});

test("with bodies off capture has only the connections, and the server drops messages that came anyway", async () => {
  const [off, on] = [await recordSecrets({}), await recordSecrets(withBodies)];
  const clean = await redacted({ ...on, privacy: off.privacy });

  expect(dataOf(off, "network", { phase: "request" })).toHaveLength(4);
  expect(dataOf(off, "network", { phase: "message" })).toEqual([]);
  expect(placesOf([...SECRETS, ...EVIDENCE], off)).toEqual([]);
  expect(placesOf([...SECRETS, ...EVIDENCE], clean)).toEqual([]);
});
