import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { ACCOUNT, TEST_CARD } from "@playhead/shop";
import { launchChromium, playhead } from "@playhead/testing";
import { unzipSync } from "fflate";
import type { Browser } from "playwright-core";
import { expect, onTestFinished, test } from "vitest";
import { newShop, pathOf, useServer } from "./harness";

const server = useServer();
const TYPES: Record<string, string> = { html: "text/html", js: "text/javascript", css: "text/css" };

async function traceOfPaying(browser: Browser, url: string, path: string) {
  const page = await browser.newPage();
  await page.context().tracing.start({ screenshots: true, snapshots: true, sources: true });
  await page.goto(url);
  await page.getByLabel("Email").fill(ACCOUNT.email);
  await page.getByLabel("Password").pressSequentially(ACCOUNT.password);
  await page.getByTestId("sign-in").click();
  await page.getByTestId("add-mug").click();
  await page.getByText("is in your cart").waitFor();
  await page.goto(`${url}/checkout`);
  await page.getByLabel("Street address").fill("12 Example Street");
  await page.getByLabel("Card number").fill(TEST_CARD.number);
  await page.getByLabel("Expiry").fill(TEST_CARD.expiry);
  await page.getByLabel("Security code").fill(TEST_CARD.cvc);
  await page.getByTestId("pay").click();
  await page.getByTestId("confirmation").waitFor();
  await page.context().tracing.stop({ path });
}

/** Playwright's own viewer, as its package has it. */
async function openInViewer(browser: Browser, trace: Buffer) {
  const viewer = createServer(async (request, response) => {
    const { pathname } = new URL(request.url ?? "", "http://viewer");
    const file = pathOf(`../../node_modules/playwright-core/lib/vite/traceViewer${pathname}`);
    const content = pathname === "/trace.zip" ? trace : await readFile(file).catch(() => "");
    response
      .writeHead(200, { "content-type": TYPES[pathname.split(".").at(-1) ?? ""] ?? "application/zip" })
      .end(content);
  });
  await once(viewer.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => viewer.close().closeAllConnections());
  const [page, url] = [await browser.newPage(), `http://127.0.0.1:${(viewer.address() as AddressInfo).port}`];
  await page.goto(`${url}/index.html?trace=${url}/trace.zip`);
  return page;
}

test("a trace is a run, and comes out again sanitized, for Playwright's viewer", async () => {
  const [shop, runner, browser] = [await newShop(), await server.runner(), await launchChromium()];
  onTestFinished(() => browser.close());
  await traceOfPaying(browser, shop.url, join(runner.folder, "trace.zip"));
  const ordered = { type: "json", url: "/api/state", pointer: "/orders/0/totalCents", equals: 2400 };
  const { run, manifest, code } = await runner.once({ url: shop.url, assertions: [ordered] }, ["--trace", "trace.zip"]);
  expect([code, run]).toMatchObject([0, { outcome: "passed", level: "replay", stepCount: 13, cls: "unsupported" }]);
  const paged = await runner.once({ url: shop.url, assertions: [ordered, { type: "text", text: "Your order" }] }, [
    "--trace",
    "trace.zip",
  ]);
  expect([paged.run.outcome, paged.assertions[1]?.status]).toEqual(["unverified", "unsupported"]);

  const screenshots = manifest.artifacts.filter(({ kind }) => kind === "screenshot");
  expect([...new Set(screenshots.map(({ redaction }) => redaction))]).toEqual(["pending"]);
  await expect(server.admin.download(screenshots[0]?.url ?? "")).rejects.toThrow("pending");
  const { html } = await server.admin.call("runs.report", {
    runIds: [run.id],
    baseUrl: server.admin.url,
  });
  expect([html.includes("data:image"), html.includes("Its redaction is pending")]).toEqual([false, true]);

  const { assets } = await server.admin.call("threads.get", { threadId: run.threadId });
  await server.admin.call("assets.review", { assetId: assets[0]?.id, redaction: "reviewed" });
  await playhead(server.folder, "trace", run.id, "--out", "clean.zip");
  const clean = await readFile(join(server.folder, "clean.zip"));
  const files = Object.entries(unzipSync(clean));
  expect(files.filter(([name]) => name.startsWith("screencast/"))).toHaveLength(1);
  const text = Buffer.concat(
    files.filter(([name]) => !name.startsWith("screencast/")).map(([, content]) => content),
  ).toString();
  for (const secret of [ACCOUNT.password, ACCOUNT.email, TEST_CARD.number, `"${TEST_CARD.cvc}`])
    expect(text.includes(secret), secret).toBe(false);

  const viewer = await openInViewer(browser, clean);
  await viewer.getByRole("treeitem").filter({ hasText: "add-mug" }).click();
  await viewer.getByRole("tab", { name: "After" }).click();
  await viewer.frameLocator("iframe.snapshot-visible").getByRole("heading", { name: "Morning mug" }).waitFor();
  await viewer.getByRole("tab", { name: "Network" }).click();
  await viewer.getByText("orders", { exact: true }).first().waitFor();
});
