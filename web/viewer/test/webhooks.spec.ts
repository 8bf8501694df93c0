import { json } from "node:stream/consumers";
import { brokenCheckout, rowsOf, withServer } from "./evidence";
import { expect, expectAccessible, test } from "./fixtures";
import { withSite } from "./loopback";

const PUBLIC_URL = "http://localhost:1";

test("a webhook is made, tested and removed, and its messages' links open their pages", async ({ page, signIn }) => {
  const links = new Map<string, string>();
  let status = 500;
  await withSite(
    async (incoming, outgoing) => {
      const { type, data } = (await json(incoming)) as { type: string; data: { url: string } };
      links.set(type, data.url);
      outgoing.writeHead(status).end();
    },
    (target) =>
      withServer(["--public-url", PUBLIC_URL, "--webhook-private-range", "127.0.0.1"], async ({ admin, url }) => {
        const projectId = await admin.newProject();
        const follow = async (type: string) => {
          await expect.poll(() => links.get(type)).toContain(PUBLIC_URL);
          await page.goto(links.get(type).replace(PUBLIC_URL, url));
        };
        await signIn(admin);
        await page.goto(`${url}/settings/webhooks?project=${projectId}`);
        await page.getByRole("button", { name: "New webhook" }).click();
        await page.getByLabel("URL").fill("https://127.0.0.2/hook");
        await page.getByLabel("An erasure finished").check();
        await page.getByRole("button", { name: "Create webhook" }).click();
        await expect(page.getByRole("alert")).toContainText("private");
        await expectAccessible(page);
        await page.getByLabel("URL", { exact: true }).fill(`${target}/secret-path`);
        await page.getByRole("button", { name: "Create webhook" }).click();
        await expect(page.getByRole("textbox", { name: "Secret" })).toHaveValue(/^whsec_/);
        await page.getByRole("button", { name: "Done" }).click();
        await expect(rowsOf(page, "Webhooks")).toContainText([target]);
        await expect(page.getByRole("main")).not.toContainText("secret-path");

        await page.getByRole("button", { name: "Test" }).click();
        await expect(page.getByRole("alert")).toContainText("it answered 500");
        status = 204;
        await page.getByRole("button", { name: "Test" }).click();
        await expect(page.getByText("The target took the message")).toBeVisible();
        await expectAccessible(page);

        const { threadId } = await admin.upload(brokenCheckout(), { projectId });
        await follow("error_group.new");
        await expect(page.getByText("Payment was declined").first()).toBeAttached();
        await admin.call("threads.delete", { threadId });
        await follow("erasure.finished");
        await expect(page.getByRole("dialog", { name: "Erasure receipt" })).toContainText("1 thread, 1 recording");

        await follow("webhook.test");
        await page.getByRole("button", { name: "Remove" }).click();
        await page.getByRole("button", { name: "Remove webhook" }).click();
        await expect(page.getByText("No webhooks")).toBeVisible();
      }),
  );
});
