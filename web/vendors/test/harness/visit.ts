// What must hold for every SDK.

import { expect } from "vitest";
import type { Project } from "./project";
import { CARD, EMAIL, PASSWORD, TOKEN } from "./site";

export const showing = (text: string) =>
  `SELECT count(*) > 0 FROM events WHERE type = 'replay' AND data LIKE '%${text}%'`;

/** Signs in in one tab and fails to pay in another, while the server is down. */
export async function visitAndCheck({ server, projectId, visitor, query, sessions, replayed }: Project, url: string) {
  const first = await visitor.newPage();
  await first.goto(url);
  await first.fill("#email", EMAIL);
  await first.fill("#password", PASSWORD);
  await expect.poll(() => query(showing("Sign in"))).toEqual([[true]]);
  expect((await sessions()).map(({ hasSubject }) => hasSubject)).toEqual([false]);
  await first.click("button");
  await expect.poll(() => query(showing("Card on file"))).toEqual([[true]]);

  const second = await visitor.newPage();
  await server.restart(async () => {
    await second.goto(`${url}/checkout`);
    await second.evaluate(`identify("customer-17")`);
    const failed = second.waitForEvent("requestfailed", {
      predicate: (request) => request.url().includes("/s/") || !!request.postDataBuffer()?.includes("replay_recording"),
      timeout: 60_000,
    });
    await second.click("h1");
    await failed;
  });
  await expect.poll(() => query(showing("Checkout"))).toEqual([[true]]);
  await second.click("button");
  await expect.poll(() => query(showing("Payment failed"))).toEqual([[true]]);

  expect(
    await query("SELECT count(DISTINCT session_id || tab_id), count(DISTINCT subject_hash) FROM recordings"),
  ).toEqual([[2, 1]]);
  expect(await sessions("customer-17")).toEqual(await sessions());
  expect(await query("SELECT label, page_template FROM activity WHERE tag = 'button' ORDER BY ts")).toEqual([
    ["Sign in", "/"],
    ["Pay", "/checkout"],
  ]);
  await expect
    .poll(() => query("SELECT path, status FROM network WHERE path LIKE '/api/%' ORDER BY ts"))
    .toEqual([
      ["/api/sign-in", 200],
      ["/api/orders", 500],
    ]);
  await expect
    .poll(() => query("SELECT message, location FROM console WHERE error_group IS NOT NULL AND NOT is_duplicate"))
    .toEqual([[expect.stringContaining("TypeError: Cannot read properties"), `pay ${url}/shop.js:14`]]);

  const stored = JSON.stringify(await query("SELECT data FROM events"));
  for (const kept of ["signing in", "Authorization", "Welcome back"]) expect(stored).toContain(kept);
  for (const secret of ["ada.quill", PASSWORD, TOKEN, CARD]) expect(stored).not.toContain(secret);

  const [[sessionId]] = await query("SELECT session_id FROM recordings ORDER BY started_at DESC LIMIT 1");
  const { session, tabs } = await server.admin.call("sessions.get", { projectId, sessionId: String(sessionId) });
  expect(tabs.flatMap(({ gaps }) => gaps)).toEqual([]);
  const heading = (await replayed(session.threadId)).locator("h1");
  await expect.poll(() => heading.textContent()).toBe(await second.textContent("h1"));
  expect(await heading.evaluate((element) => getComputedStyle(element).color)).toBe("rgb(0, 90, 160)");
  expect((await heading.evaluate((it) => it.getBoundingClientRect().toJSON())) as unknown).toMatchObject(
    await second.locator("h1").boundingBox(),
  );
}

/** The first snapshot is refused, and must still arrive. */
export async function overloadAndCheck({ visitor, query, refused, overload }: Project, url: string, isReplay: string) {
  const recover = await overload();
  const page = await visitor.newPage();
  const sent = page.waitForRequest((request) => `${request.url()} ${request.postDataBuffer()}`.includes(isReplay), {
    timeout: 90_000,
  });
  await page.goto(`${url}/checkout`);
  await page.click("h1");
  await (await sent).response();
  expect([await query(showing("Checkout")), (await refused("quota")) > 0]).toEqual([[[false]], true]);
  await recover();
  await expect.poll(() => query(showing("Checkout"))).toEqual([[true]]);
  await page.click("button");
  await expect.poll(() => query(showing("Payment failed"))).toEqual([[true]]);
}
