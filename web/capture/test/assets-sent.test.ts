import { startServer } from "@playhead/testing";
import { expect, onTestFinished, test } from "vitest";
import { Session, withoutRepeats } from "../src";
import { looksStatic } from "../src/assets/addresses";
import { assetIn } from "../src/assets/events";

const URL = "https://shop.example/";
const environment = { source: "test", userAgent: "test", viewport: { width: 800, height: 600 } };

function load(session: Session, ...sheets: string[]) {
  const childNodes = sheets.map((_cssText, id) => ({
    type: 2,
    id: id + 2,
    tagName: "link",
    attributes: { _cssText },
    childNodes: [],
  }));
  session.add("replay", { type: 4, data: { href: URL, width: 800, height: 600 } });
  session.add("replay", {
    type: 2,
    data: { node: { type: 0, id: 1, childNodes }, initialOffset: { left: 0, top: 0 } },
  });
}

test("a stylesheet counts and is sent once, and the server gives each back whole", async () => {
  const [large, other] = ["p", "b"].map((tag) => `${tag} { margin: 0 }`.repeat(2000));
  const session = Session.start({ url: URL, environment, limits: { maxReplayBytes: 100_000 } });
  load(session, "i {}", large);
  session.addAsset({ url: `${URL}more.css`, _cssText: other });
  for (let count = 0; count < 20; count++) load(session, "i {}", other, large);
  const recording = session.finish();
  expect(session.state.replayStoppedAtMs).toBeUndefined();
  const sent = withoutRepeats(recording);
  expect(JSON.stringify(sent).length).toBeLessThan(100_000);

  const server = await startServer();
  onTestFinished(() => server.stop());
  const { recordingId } = await server.admin.upload(sent, { projectId: await server.admin.newProject() });
  const stored = await server.admin.call("recordings.get", { recordingId });
  expect(stored.recording.events.map(({ data }) => data)).toEqual(recording.events.map(({ data }) => data));
});

test("an asset loses the echoes of a value that is masked later, and its content if its address had one", () => {
  const [session, secret] = [Session.start({ url: URL, environment }), "Xk29-fq81-Zr55"];
  load(session);
  session.addAsset({ url: `${URL}img/${secret}.png`, _dataUrl: "data:image/png;base64,AAAA" });
  session.addAsset({ url: `${URL}site.css`, _cssText: `p::after { content: "${secret}" }` });
  session.noteField({ value: secret, rule: "password", isFinished: true });
  expect(session.finish().events.flatMap((event) => assetIn(event) ?? [])).toEqual([
    { url: `${URL}img/[redacted].png` },
    { url: `${URL}site.css`, _cssText: `p::after { content: "[redacted]" }` },
  ]);
});

test.each([
  ["/logo.png", true],
  ["/static/media/hero.4f2a9c1b7d3e5f60.jpg", true],
  ["/assets/img/avatar_default.png?v=1.25", true],
  ["https://cdn.example/icons/cart.svg", true],
  ["/media/scan.png", false],
  ["/avatars/7.png", false],
  ["/wp-content/uploads/2026/logo.png", false],
  ["/users/jo/static/logo.png", false],
  ["/images/48213.jpg", false],
  ["/assets/0193a000-0000-7000-8000-000000000000.png", false],
  ["/static/chart", false],
  ["/img/a.png?expires=1&signature=2", false],
  ["/orders/receipt.png", false],
  ["https://bucket.example/holiday.jpg", false],
  ["https://avatars.example/img/jo.png", false],
])("%s looks like a site's own image: %s", (address, isStatic) => {
  const isOwnOrigin = address.startsWith("/");
  expect(looksStatic(isOwnOrigin ? URL + address.slice(1) : address, { isInSheet: false, isOwnOrigin })).toBe(isStatic);
});
