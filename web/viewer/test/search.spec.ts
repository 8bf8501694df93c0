import { randomUUID } from "node:crypto";
import { pageEvents, recordingOf } from "@playhead/testing";
import { injected, logged, MARKUP, requested, rowsOf } from "./evidence";
import { expect, expectAccessible, test } from "./player/fixtures";

test("a hit shows its words, with the match marked, and opens at its moment", async ({
  page,
  player,
  server: { admin },
  projectId,
  signIn,
}) => {
  const exchange = requested(3000, "https://shop.example/api/pay", 402);
  Object.assign(exchange[2].data, { responseBody: '{"error":"over the limit"}' });
  const recording = recordingOf([
    ...pageEvents("Cart", [[1500, "Sold out today"]]),
    logged(2000, "warn", `Coupon (spring) has expired ${MARKUP}`),
    ...exchange,
  ]);
  const { threadId } = await admin.upload(recording, { projectId });
  await admin.call("threads.reply", { threadId, body: "Seen on staging too", idempotencyKey: randomUUID() });
  await signIn();
  const row = rowsOf(page, "Recordings");
  async function find(words: string, snippet: string, marked: string) {
    await page.goto(`/recordings?${new URLSearchParams({ text: words })}`);
    await expect(row).toContainText(snippet);
    await expect(row.locator("mark")).toHaveText(marked);
    await expect(injected(page)).toHaveCount(0);
  }

  await find("coupon (SPRING)", "Console at 0:02.0: Coupon (spring) has expired <img", "Coupon (spring)");
  await expectAccessible(page);
  await row.getByRole("link").click();
  await expect(player.openRow).toContainText("has expired");

  await find("the limit", 'Response at 0:03.0: {"error":"over the limit"}', "the limit");
  await row.getByRole("link").click();
  await expect(player.details).toContainText("over the limit");

  await find("sold out", "Page at 0:01.5: Sold out today", "Sold out");
  await row.getByRole("link").click();
  await expect(player.replay.locator("h1")).toHaveText("Sold out today");
  await expect(player.details).toHaveCount(0);

  await find("staging", "Reply: Seen on staging too", "staging");
});
