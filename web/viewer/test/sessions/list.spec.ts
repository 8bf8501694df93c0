import { injected, MARKUP, rowsOf } from "../evidence";
import { expect, expectAccessible, pageSaying, test } from "./fixtures";

test("sessions are paged, and found by their id or by a subject's that no address holds", async ({
  page,
  player,
  projectId,
  server,
  signIn,
  visit,
}) => {
  const odd = visit("a/b %2F?#é");
  await odd.tab("only").send(pageSaying("Cart").loads(0), { subjectId: "customer-4711", tags: { plan: MARKUP } });
  await odd.flush();
  await Promise.all(Array.from({ length: 50 }, (_, index) => visit(`later-${index}`).tab("only").send([])));
  await signIn();
  await page.goto("/");
  await page.getByRole("link", { name: "Sessions" }).click();
  const rows = rowsOf(page, "Sessions");
  await expect(rows).toHaveCount(50);
  await expect(rows.first()).toContainText("Not yet known");
  await expect(page.getByRole("columnheader").last()).toHaveText("Received");
  const { items } = await server.admin.call("sessions.list", { projectId, limit: 50 });
  const received = rows.locator("td:last-child time");
  expect(await received.evaluateAll((times) => times.map((it) => it.getAttribute("datetime")))).toEqual(
    items.map(({ createdAt }) => createdAt),
  );
  await page.getByRole("button", { name: "Next" }).click();
  await expect(rows).toHaveText([/a\/b %2F.*identified.*plan=/]);
  await expect(injected(page)).toHaveCount(0);
  await expectAccessible(page);

  const find = async (field: string, id: string) => {
    await page.getByLabel(field).fill(id);
    await page.getByLabel(field).press("Enter");
  };
  await find("Session ID", "later-7");
  await expect(rows).toHaveText([/later-7/]);
  await find("Subject ID", "customer-4711");
  await expect(page.getByText("No sessions match")).toBeVisible();
  await find("Session ID", "");
  await expect(rows).toHaveText([/a\/b %2F/]);
  expect(page.url()).not.toContain("4711");

  await rows.getByRole("link").click();
  await expect(player.replay.locator("h1")).toHaveText("Cart");
  await page.reload();
  await expect(player.replay.locator("h1")).toHaveText("Cart");
});
