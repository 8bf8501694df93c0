import { randomUUID } from "node:crypto";
import { readFile } from "node:fs/promises";
import type { Api } from "@playhead/testing";
import { expect, expectAccessible, test } from "./fixtures";

const url = "https://shop.test/";
const box = (y: number) => ({ x: 10, y, width: 100, height: 40 });

async function addRun(api: Api, projectId: string, status: string, release = "4.2") {
  const viewport = { width: 800, height: 600 };
  const fixed = {
    name: "Checkout",
    goal: "Buy <b>a mug</b>",
    url,
    fixture: "empty",
    locale: "en",
    viewport,
    network: "none",
  };
  const scenario = { ...fixed, release, criticality: "standard", assertions: [{ title: "The order exists" }] };
  const plan = { scenario, agent: { id: "robot", executor: "other" }, capture: [] };
  const { runId } = await api.call("runs.start", { projectId, plan, idempotencyKey: randomUUID() });
  const sources = [{ element: { tag: "BUTTON", id: "pay" }, previousRect: box(100), currentRect: box(180) }];
  const events = [
    { kind: "start", plan },
    { kind: "goal" },
    { kind: "step", step: { action: "click", selector: "#pay", durationMs: 50, status: "passed" } },
    { entryType: "layout-shift", value: 0.25, hadRecentInput: true, sources },
    { kind: "claim", claim: "success" },
    { kind: "agentEnd", ending: "finished" },
    { kind: "assertion", index: 0, status, observed: "length 0" },
    { kind: "verified" },
  ].map((data, seq) => ({ seq, atMs: seq * 1000, type: data.kind ? "run" : "performance", data }));
  const privacy = { maskText: false, maskInputs: true, networkBodies: false };
  const outline = {
    schemaVersion: 1,
    startedAt: new Date(),
    durationMs: 8000,
    mode: "session",
    url,
    privacy,
    coverage: [],
  };
  await api.call("runs.upload", { id: runId, ...outline, environment: {}, events });
  await api.call("runs.finish", { runId, runMs: 9000 });
  return runId;
}

test.beforeEach(async ({ server, projectId, signIn }) => {
  await server.admin.prepareForRuns(projectId);
  await signIn();
});

test("a run's steps, assertions and shifts lead to their moments", async ({ page, server, projectId }) => {
  const recordingId = await addRun(server.admin, projectId, "failed");
  await page.goto("/runs");
  const { createdAt } = await server.admin.call("recordings.status", { recordingId });
  await expect(page.getByRole("columnheader").last()).toHaveText("Received");
  await expect(page.locator("td:last-child time")).toHaveAttribute("datetime", createdAt);
  await page.getByRole("link", { name: "Checkout" }).click();
  const run = page.getByRole("region", { name: "Run", exact: true });
  await expect(run).toContainText(/failed\s*The agent claimed success.*Buy <b>a mug<\/b>.*CLS\s*unsupported/);
  const lists = [
    ["Steps", "click #pay", 2000],
    ["Layout shifts", "to 100×40 at 10, 180", 3000],
    ["Assertions", "The order exists", 6000],
  ] as const;
  for (const [name, text, atMs] of lists) {
    await run.getByRole("list", { name }).getByRole("listitem").filter({ hasText: text }).getByRole("button").click();
    await expect(page.getByRole("slider", { name: "Seek" })).toHaveValue(String(atMs));
  }
  await expect(page.getByRole("button", { name: /^Run: Step click #pay/ })).toBeVisible();
  await expect(page.getByRole("button", { name: /^Failure: Assertion 1 failed/ })).toBeVisible();
  await page.getByRole("tab", { name: "Run 7" }).click();
  await expectAccessible(page);
});

test("runs are compared only if they are alike, and a report's link gives its artifact", async ({
  page,
  server,
  projectId,
}) => {
  const ids = [];
  for (const status of ["passed", "failed", "passed"]) ids.push(await addRun(server.admin, projectId, status));
  const other = await addRun(server.admin, projectId, "passed", "4.3");
  await page.goto("/runs");
  for (const id of ids) await page.getByLabel(id).check();
  await page.reload();
  await expect(page.getByRole("table", { name: "Agents" })).toContainText(/robot\s*one-off\s*2 of 3\s*6.00 s/);
  await expectAccessible(page);
  const [report] = await Promise.all([
    page.waitForEvent("download"),
    page.getByRole("button", { name: "Download report" }).click(),
  ]);
  await page.getByLabel(other).check();
  await expect(page.getByRole("alert")).toContainText('release ("4.2" and "4.3")');

  const link = /href="([^"]+assertions\.json[^"]+)"/.exec(await readFile(await report.path(), "utf8"))?.[1] ?? "";
  await page.goto(link);
  const [file] = await Promise.all([
    page.waitForEvent("download"),
    page.getByRole("button", { name: "assertions.json" }).click(),
  ]);
  expect(JSON.parse(await readFile(await file.path(), "utf8"))).toMatchObject([{ title: "The order exists" }]);
  await page.goto(link.replace(/=.*/, "=0"));
  await page.getByRole("button", { name: "assertions.json" }).click();
  await expect(page.getByRole("alert")).toContainText("another hash");
});
