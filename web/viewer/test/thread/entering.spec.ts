import { startServer } from "@playhead/testing";
import { brokenCheckout, withServer } from "../evidence";
import { expect, expectAccessible, test } from "../fixtures";
import { IDENTITY_HEADER, signOnProxy, withSite } from "../loopback";
import { button, panel, replayedHeading, saveFrameAt } from "./page";

const PERSON = "support@example.com";

test("the link that the demo prints signs in and opens the shop's recording", async ({ page }) => {
  const demo = await startServer(["demo"]);
  try {
    const link = () => demo.printed().match(/http:\S+#key=\S+(?=\n)/)?.[0] ?? "";
    await expect.poll(link, { timeout: 90_000 }).not.toBe("");
    await page.goto(link());
    await expect(page.getByRole("heading", { level: 1 })).toHaveText("Checkout fails after a coupon is applied");
    await expect(page.getByRole("banner")).toContainText("Signed in as demo");
    expect(page.url()).not.toContain("key=");
    await expect(replayedHeading(page)).toHaveText("Welcome back");
    await expect(page.getByRole("toolbar", { name: "Markers" }).getByRole("button").first()).toBeVisible();
    await expectAccessible(page);
  } finally {
    await demo.stop();
  }
});

test("behind single sign-on, a comment and the audit name the person", async ({ page }) => {
  const trust = ["--trusted-proxy", "127.0.0.1", "--proxy-identity-header", IDENTITY_HEADER];
  await withServer([...trust, "--proxy-role", `${PERSON}=reviewer`], async ({ url, admin }, projectId) => {
    const { threadId } = await admin.upload(brokenCheckout(), { projectId });
    await withSite(signOnProxy(url), async (proxy) => {
      await page.goto(`${proxy}/login?email=${PERSON}`);
      await page.goto(`${proxy}/threads/${threadId}`);
      await page.getByRole("textbox", { name: "Reply" }).fill("It fails for me too");
      await button(page, "Send reply").click();
      await expect(panel(page, "Discussion").getByRole("listitem").nth(1)).toContainText(`${PERSON} just nowIt fails`);
      await saveFrameAt(page, 500);
      await button(page, "Open frame at 0:00.5").click();
      await button(page, "Reject").click();
      await expect(page.getByRole("dialog")).toContainText("Rejected");

      const { items } = await admin.call("audit.list", { projectId });
      expect(items).toContainEqual(expect.objectContaining({ action: "read", targetId: threadId, actorName: PERSON }));
      expect(items).toContainEqual(expect.objectContaining({ action: "rejected", actorName: PERSON }));
    });
  });
});
