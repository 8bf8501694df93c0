import { Api, VisitorTab } from "@playhead/testing";
import { rowsOf } from "../evidence";
import { expect, expectAccessible, pageSaying, test } from "./fixtures";

test("an empty project leads from the script tag to its first session", async ({ page, server, signIn }) => {
  await signIn();
  await page.goto("/sessions");
  const tag = page.getByRole("group", { name: "Script tag" });
  await expect(tag).toHaveText(`<script src="${server.url}/sdk/v1/playhead.js" data-key="KEY" async></script>`);
  await page.getByRole("button", { name: "Make a recorder key" }).click();
  await expect(tag).not.toContainText('"KEY"');
  const [, key = ""] = /data-key="(.*?)"/.exec(await tag.innerText()) ?? [];
  const allow = async (origins: string) => {
    await page.getByLabel("Allowed origins").fill(origins);
    await page.getByRole("button", { name: "Save origins" }).click();
    await expect(page.getByText(`Only ${origins} may send now.`)).toBeVisible();
  };
  const send = () => {
    const place = { sessionId: "first", tabId: "only", startMs: Date.now() };
    return new VisitorTab(new Api(server.url, key), place).send(pageSaying("Cart").loads(0));
  };

  await allow("https://other.example");
  await expect(send()).rejects.toThrow("403");
  await expect(rowsOf(page, "Refusals")).toHaveText([/Origin not allowed.*Add the page's origin/]);
  await expect(page.getByText("Waiting for the first segment…")).toBeVisible();
  await expectAccessible(page);

  await allow("https://other.example, https://shop.example");
  await expect(send).toPass();
  await expect(page.getByText("The first segment has come.")).toBeVisible();
  await expect(rowsOf(page, "Sessions")).toHaveText([/first/]);
  await expect(tag, "the key stays to be copied").toContainText(key);
});

test("a reader who is no administrator gets the tag, and is told whom to ask", async ({
  page,
  server,
  projectId,
  signIn,
}) => {
  await signIn(await server.admin.newKey(projectId, "viewer"));
  await page.goto("/sessions");
  await expect(page.getByText("which an administrator can make")).toBeVisible();
  await expect(page.getByRole("button", { name: /Make a recorder key|Save origins/ })).toHaveCount(0);
  await expect(page.getByRole("alert")).toHaveCount(0);
});

test("the recorder's settings are saved, and its keys are made on the keys page", async ({
  page,
  server,
  projectId,
  signIn,
}) => {
  await signIn();
  await page.goto("/settings/recorder");
  await expect(page.getByText("The project has no session yet.")).toBeVisible();
  await page.getByLabel("Sessions recorded whole").fill("7");
  await page.getByLabel("Wait for consent").check();
  const blocked = page.getByLabel("Block selectors");
  await blocked.fill(".card\n[broken");
  await expect(blocked).toHaveJSProperty("validationMessage", "“[broken” is not a CSS selector.");
  await blocked.fill(".card\n\n#chat ");
  await server.admin.call("recorder.set", { projectId, maskText: true });
  await page.getByRole("button", { name: "Save settings" }).click();
  await expect(page.getByText(/^Saved\./)).toBeVisible();
  const { settings } = await server.admin.call("recorder.get", { projectId });
  expect(settings).toMatchObject({ requireConsent: true, blockSelectors: [".card", "#chat"], maskText: true });
  expect(settings.sampleRate).toBeCloseTo(0.07);
  await expect(page.getByLabel("Sessions recorded whole")).toHaveValue("7");
  await expectAccessible(page);

  await page.getByRole("link", { name: "Keys" }).click();
  await page.getByRole("button", { name: "New key" }).click();
  await page.getByLabel("Name").fill("Shop front");
  await page.getByLabel("All projects").check();
  await page.getByLabel("Role").selectOption("recorder");
  await page.getByRole("button", { name: "Create key" }).click();
  await page.getByRole("button", { name: "Done" }).click();
  await expect(rowsOf(page, "Keys").filter({ hasText: "Shop front" })).toContainText(/recorder\s*shop-/);
});
