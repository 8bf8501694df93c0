import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { answer, dataOf, recordingPage, redirect, serve, useBrowser } from "./harness";
import { redacted } from "./places";

useBrowser();

const withBodies = { privacy: { networkBodies: true } };
const json = (body) => answer("application/json", body);

async function fetched(options, routes, calls: [path: string, init?: object][]) {
  const { page, url, stop, seen } = await recordingPage("<p>Hello", options, routes);
  for (const call of calls) {
    await page.evaluate(`fetch(...${JSON.stringify(call)}).then((response) => response.text()).catch(() => {})`);
  }
  await seen("network", { phase: expect.stringMatching(/finished|failed/) }, calls.length);
  return { url, recording: await stop() };
}

const post = (type, body) => ({ method: "POST", headers: { "content-type": type }, body });

test("a request has three phases under one id", async () => {
  const routes = { "/cart": answer("application/json", '{"items": 2}', 201) };
  const { url, recording } = await fetched(withBodies, routes, [
    ["/cart?x=1#top", post("application/json", '{"id": 7}')],
  ]);

  const phases = dataOf(recording, "network");
  const same = { requestId: phases[0].requestId, url: `${url}/cart?x=1` };
  expect(phases).toStrictEqual([
    {
      ...same,
      phase: "request",
      method: "POST",
      requestHeaders: expect.objectContaining({ "content-type": "application/json" }),
      requestBody: '{"id": 7}',
      initiator: expect.objectContaining({ type: "script" }),
      resourceType: "Fetch",
      redirectResponse: null,
    },
    {
      ...same,
      phase: "response",
      status: 201,
      statusText: "Created",
      responseHeaders: expect.objectContaining({ "content-type": "application/json" }),
      mimeType: "application/json",
      protocol: "http/1.1",
      fromDiskCache: false,
      timing: expect.objectContaining({ sendStart: expect.any(Number) }),
    },
    {
      ...same,
      phase: "finished",
      status: 201,
      durationMs: expect.toSatisfy((ms) => ms > 0 && ms < recording.durationMs),
      encodedDataLength: expect.toSatisfy((bytes) => bytes > 12 && bytes < 500),
      error: null,
      responseBody: '{"items": 2}',
      bodyOmitted: null,
    },
  ]);
});

test("a redirect repeats the request", async () => {
  const { url, recording } = await fetched({}, { "/old": redirect("/new"), "/new": json("1") }, [["/old"]]);

  const phases = dataOf(recording, "network");
  expect(phases).toMatchObject([
    { phase: "request", url: `${url}/old`, redirectResponse: null },
    { phase: "request", url: `${url}/new`, redirectResponse: { status: 302, url: `${url}/old` } },
    { phase: "response", url: `${url}/new`, status: 200 },
    { phase: "finished", url: `${url}/new`, status: 200 },
  ]);
  expect(new Set(phases.map(({ requestId }) => requestId)).size).toBe(1);
});

test("a request without an answer fails, with nulls", async () => {
  const { url, recording } = await fetched(withBodies, { "/cut": (request) => request.destroy() }, [["/cut"]]);

  expect(dataOf(recording, "network").slice(1)).toStrictEqual([
    {
      phase: "failed",
      requestId: expect.any(String),
      url: `${url}/cut`,
      status: null,
      durationMs: expect.any(Number),
      encodedDataLength: null,
      error: "net::ERR_EMPTY_RESPONSE",
      responseBody: null,
      bodyOmitted: null,
    },
  ]);
});

const OPEN = { "access-control-allow-origin": "*" };
const openRedirect = (location) => (_, response) =>
  response.writeHead(301, { location, "cache-control": "max-age=600", ...OPEN }).end();

test("an answer that another origin keeps from the page has its status, also after redirects", async () => {
  const other = await serve({
    "/down": answer("text/html", "Bad gateway", 502),
    "/closed": json("1"),
    "/moved": openRedirect("/down"),
    "/lost": openRedirect("/cut"),
    "/cut": (request) => request.destroy(),
  });
  // The second time, the redirect comes from the cache.
  const paths = ["/down", "/closed", "/moved", "/moved", "/lost"];
  const { recording } = await fetched(
    {},
    {},
    paths.map((path) => [other + path]),
  );

  expect(dataOf(recording, "network", { phase: "failed" }).map(({ status, error }) => [status, error])).toEqual([
    [502, "net::ERR_FAILED"],
    [200, "net::ERR_FAILED"],
    [502, "net::ERR_FAILED"],
    [502, "net::ERR_FAILED"],
    [null, "net::ERR_EMPTY_RESPONSE"],
  ]);
});

test("a revalidated answer has the status that the page saw", async () => {
  const wire: number[] = [];
  const tagged = ({ headers }, response) => {
    wire.push(headers["if-none-match"] ? 304 : 200);
    response.writeHead(wire.at(-1), { etag: '"1"', "cache-control": "no-cache" }).end("1");
  };
  const { recording } = await fetched({}, { "/tagged": tagged }, [["/tagged"], ["/tagged"]]);

  expect(wire).toEqual([200, 304]);
  expect(dataOf(recording, "network", { phase: "finished" }).map(({ status }) => status)).toEqual([200, 200]);
});

test("a request that is aborted after its answer began keeps its status", async () => {
  const routes = { "/stream": (_, response) => response.writeHead(200, { "content-type": "text/csv" }).write("a,b") };
  const { page, stop, seen } = await recordingPage("<p>Hello", {}, routes);
  await page.evaluate("const it = new AbortController(); fetch('/stream', it).then(() => it.abort())");
  await seen("network", { phase: "failed" });

  expect(dataOf(await stop(), "network").slice(1)).toMatchObject([
    { phase: "response", status: 200 },
    { phase: "failed", status: 200, error: "net::ERR_ABORTED" },
  ]);
});

test("a response's body is kept only if it is small and readable", async () => {
  const routes = {
    "/most": answer("text/plain; charset=utf-8", `é${"a".repeat(16_383)}`),
    "/problem": answer("application/problem+json", "{}"),
    "/long": (_, response) =>
      response
        .writeHead(200, { "content-type": "text/plain", "content-encoding": "gzip" })
        .end(gzipSync("a".repeat(16_385))),
    "/heavy": answer("text/plain; charset=utf-8", "€".repeat(11_000)),
    "/page": "<p>Hello",
  };
  const { recording } = await fetched(
    withBodies,
    routes,
    Object.keys(routes).map((path) => [path]),
  );

  expect(dataOf(recording, "network", { phase: "finished" }).map((end) => [end.responseBody, end.bodyOmitted])).toEqual(
    [
      [`é${"a".repeat(16_383)}`, null],
      ["{}", null],
      [null, "Longer than 16384 characters"],
      [null, "Larger than 32768 bytes"],
      [null, "Not JSON, plain text or a form"],
    ],
  );
});

test("a request's body is cut, and left out if it is not readable", async () => {
  const { recording } = await fetched(withBodies, { "/in": json("1") }, [
    ["/in", post("application/x-www-form-urlencoded", "a=1&b=2")],
    ["/in", post("text/plain", "a".repeat(16_385))],
    ["/in", post("text/plain", "b".repeat(100_000))],
    ["/in", post("application/octet-stream", "bytes")],
  ]);

  const requests = dataOf(recording, "network", { phase: "request" });
  expect(requests.map((request) => [request.requestBody, request.requestBodyTruncated])).toEqual([
    ["a=1&b=2", undefined],
    ["a".repeat(16_384), true],
    ["b".repeat(16_384), true],
    [null, undefined],
  ]);
});

test("a data URL keeps only its type", async () => {
  const { recording } = await fetched({}, {}, [["data:text/plain;base64,aHVzaA=="]]);

  expect(dataOf(recording, "network").map(({ url }) => url)).toEqual(Array(3).fill("data:text/plain;base64,"));
});

const TRACING = {
  traceparent: "00-4bf92f3577b34da6a3ce929d0e0e4736-00f067aa0ba902b7-01",
  traceresponse: "00-4bf92f3577b34da6a3ce929d0e0e4736-53ce929d0e0e4736-01",
  "sentry-trace": "771a43a4192642f0b136d5159a501700-b7ad6b7169203331-1",
  b3: "80f198ee56343ba864fe8b2a57d3eff7-e457b5a2e4d86bd1-1",
  "x-b3-traceid": "463ac35c9f6413ad48485a3953bb6124",
  // These digits pass a card's checksum.
  "x-datadog-trace-id": "4532015112830361238",
  "x-amzn-trace-id": "Root=1-5759e988-bd862e3fe1be46a994272793;Sampled=1",
  "x-request-id": "F8kLq2Zx9Vb4Tn7Mc1Wd5YhA",
  "request-id": "req_8Fk2Lq9ZxV4mT7",
  "x-correlation-id": "3f2b8c1e-9a4d-4e6f-8b7a-1c2d3e4f5a6b",
  "x-amzn-requestid": "7a62c49f-347e-4fc4-9331-6e8e7a96aa73",
  "cf-ray": "8a1f2c3d4e5f6a7b-FRA",
};

test("tracing headers pass capture's masking and the server's, beside a credential that does not", async () => {
  const headers = { ...TRACING, "x-api-key": "zR8kq2Lm9Xv4Tb7Nc1Wd5Yh3" };
  const routes = { "/traced": (_, response) => response.writeHead(200, headers).end() };
  const { recording } = await fetched({}, routes, [["/traced", { headers }]]);

  const kept = { ...TRACING, "x-api-key": "[redacted]" };
  for (const version of [recording, await redacted(recording)])
    expect(dataOf(version, "network")).toMatchObject([{ requestHeaders: kept }, { responseHeaders: kept }, {}]);
});

test("bodies are off unless they are asked for", async () => {
  const { recording } = await fetched({}, { "/in": json('"the answer"') }, [
    ["/in", post("text/plain", "the question")],
  ]);

  expect(JSON.stringify(recording)).not.toMatch(/the answer|the question/);
  expect(dataOf(recording, "network")).toMatchObject([
    { requestBody: null },
    { status: 200 },
    { responseBody: null, bodyOmitted: "Network bodies are off" },
  ]);
});
