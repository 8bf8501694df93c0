import { startServer } from "@playhead/testing";
import { once } from "node:events";
import { createServer, request, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import { brokenCheckout, withServer } from "../evidence";
import { expect, expectAccessible, test } from "../fixtures";
import { button, panel, replayedHeading, saveFrameAt } from "./page";

const PERSON = "support@example.com";

/** Stands for a company's gateway, to which that person has signed in. */
async function startGateway(target: string): Promise<Server> {
  const gateway = createServer((asked, answer) => {
    const headers = { ...asked.headers, "x-forwarded-email": PERSON };
    const passed = request(target, { path: asked.url, method: asked.method, headers }, (given) =>
      given.pipe(answer.writeHead(given.statusCode ?? 502, given.headers)),
    );
    asked.pipe(passed.on("error", () => answer.destroy()));
  });
  await once(gateway.listen(0, "127.0.0.1"), "listening");
  return gateway;
}

test("the link that the demo prints signs in and opens the shop's recording", async ({ page }) => {
  const demo = await startServer(["demo"]);
  try {
    const link = () => demo.printed().match(/http:\S+#key=\S+(?=\n)/)?.[0] ?? "";
    await expect.poll(link, { timeout: 90_000 }).not.toBe("");
    await page.goto(link());
    await expect(page.getByRole("heading", { level: 1 })).toHaveText("Checkout fails after a coupon is applied");
    await expect(page.getByRole("banner")).toContainText("Signed in as demo");
    expect(page.url()).not.toContain("key=");
    await expect(replayedHeading(page)).toContainText("Sign in");
    await expect(page.getByRole("toolbar", { name: "Markers" }).getByRole("button").first()).toBeVisible();
    await expectAccessible(page);
  } finally {
    await demo.stop();
  }
});

test("behind single sign-on, a comment and the audit name the person", async ({ page }) => {
  const trust = ["--trusted-proxy", "127.0.0.1", "--proxy-identity-header", "X-Forwarded-Email"];
  await withServer([...trust, "--proxy-role", `${PERSON}=reviewer`], async ({ url, admin }, projectId) => {
    const { threadId } = await admin.upload(brokenCheckout(), { projectId });
    const gateway = await startGateway(url);
    try {
      await page.goto(`http://127.0.0.1:${(gateway.address() as AddressInfo).port}/threads/${threadId}`);
      await page.getByRole("textbox", { name: "Reply" }).fill("It fails for me too");
      await button(page, "Send reply").click();
      await expect(panel(page, "Discussion").getByRole("listitem").nth(1)).toContainText(`${PERSON} just nowIt fails`);
      await saveFrameAt(page, 500);
      await button(page, "Open frame at 0:00.5").click();
      await button(page, "Reject").click();
      await expect(page.getByRole("dialog")).toContainText("Rejected");

      const { items } = await admin.call<{ items: object[] }>("audit.list", { projectId });
      expect(items).toContainEqual(expect.objectContaining({ action: "read", targetId: threadId, actorName: PERSON }));
      expect(items).toContainEqual(expect.objectContaining({ action: "rejected", actorName: PERSON }));
    } finally {
      gateway.close().closeAllConnections();
    }
  });
});
