import { connect, dataOf, expect, expectAccessible, test } from "./harness";
import { clickToLeave } from "./harness/browser";
import { Tester } from "./harness/tester";

test("the options take a key that can only upload, from a server that answers", async ({
  chrome,
  server,
  project,
  site,
}) => {
  const popup = await chrome.openPopup(await chrome.open(`${await site()}/red`));
  await clickToLeave(popup.getByRole("button", { name: "Set up" }));
  const options = await chrome.pageAt("options.html");
  const { key } = project.uploader;
  const refused = [
    ["playhead.example", key, "is not an http or https address"],
    [await site(), key, "is not Playhead's"],
    [server.url, "wrong", "does not accept the key"],
    [server.url, "ключ", "characters that no key has"],
    [server.url, server.admin.key, "can do more than upload"],
  ] as const;
  for (const [address, tried, cause] of refused) {
    await options.getByLabel("Address").fill(address);
    await options.getByLabel("Key").fill(tried);
    await options.getByRole("button", { name: "Connect" }).click();
    await expect(options.getByRole("alert")).toContainText(cause);
  }
  await expectAccessible(options);
  expect(await chrome.inExtension("chrome.storage.local.get()")).toEqual({});
  await connect(options, server.url, key);
  expect(await chrome.inExtension("chrome.storage.local.get()")).toMatchObject({
    server: server.url,
    key,
    formatVersion: 1,
  });
});

test("an uploader's key is taken whatever scopes its role has, and a key with no role by its scopes", async ({
  chrome,
  server,
  relay,
  project,
}) => {
  relay.answerOf = (path, answer) =>
    path === "/api/auth.me" ? answer.toString().replace('"scopes":[', '"scopes":["assets.uploadSound",') : answer;
  await connect(await chrome.open("options.html"), relay.url, project.uploader.key);

  const keyWith = async (...more: string[]) => {
    const scopes = ["threads.create", "threads.get", "assets.upload", "recordings.upload", ...more];
    return (await server.admin.call("keys.create", { scopes, projectIds: [project.id] })).key;
  };
  const options = await chrome.open("options.html");
  await options.getByLabel("Address").fill(server.url);
  await options.getByLabel("Key").fill(await keyWith("recordings.get"));
  await options.getByRole("button", { name: "Connect" }).click();
  await expect(options.getByRole("alert")).toContainText("it has the scope recordings.get");
  await connect(options, server.url, await keyWith());
});

test("a company's policy sets the options, which the tester cannot change", async ({
  chrome,
  server,
  project,
  site,
}) => {
  const [home, login] = [await site(), await site()];
  await chrome.inExtension("chrome.storage.local.set({ maskText: false })");
  const origins = [{ site: home, redirects: [login] }];
  const { key } = project.uploader;
  await chrome.setPolicy({ server: server.url, key, project: project.id, origins, maskText: true, appearance: "dark" });
  const options = await chrome.open("options.html");
  for (const label of ["Address", "Key", "Project", "Mask the page's text", "Dark", "Redirect sites of"]) {
    await expect(options.getByLabel(label), label).toBeDisabled();
  }
  await expect(options.getByLabel("Include network bodies")).toBeEnabled();
  await expect(options.locator("html")).toHaveCSS("color-scheme", "dark");

  const [tester, page] = [new Tester(chrome, server.admin), await chrome.open(`${home}/red`)];
  await tester.start(page, "session");
  const { thread, recording } = await tester.send(await tester.stop(page));
  expect(thread).toMatchObject({ projectId: project.id });
  expect(recording).toMatchObject({ privacy: { maskText: true }, environment: { captureOrigins: [home, login] } });
});

test("a site has up to four exact redirect origins", async ({ chrome }) => {
  const options = await chrome.open("options.html");
  await options.getByLabel("Add a site").fill("https://shop.example");
  await options.getByRole("button", { name: "Add" }).click();
  const origins = [..."abcde"].map((name) => `https://${name}.example`);
  const save = async (lines: string[]) => {
    await options.getByLabel("Redirect sites of https://shop.example").fill(lines.join("\n"));
    await options.getByRole("button", { name: "Save origins" }).click();
  };
  await save(origins);
  await expect(options.getByRole("alert")).toContainText("up to 4");
  for (const inexact of ["https://*.example", "https://a.example/login", "a.example"]) {
    await save([inexact]);
    await expect(options.getByRole("alert")).toContainText(`"${inexact}" is not an exact origin`);
  }
  await save(origins.slice(1));
  await expect(options.getByText("Saved.", { exact: true })).toBeVisible();
  await options.reload();
  await expect(options.getByLabel("Redirect sites of")).toHaveValue(origins.slice(1).join("\n"));
});

test("the appearance is that of the extension's pages, and not of the site", async ({ chrome, tester, site }) => {
  const options = await chrome.open("options.html");
  await options.getByLabel("Dark").check();
  const page = await chrome.open(`${await site()}/red`);
  await tester.start(page, "session");
  await expect(page.locator("html")).toHaveCSS("color-scheme", "normal");
  const review = await tester.stop(page);
  await expect(review.locator("html")).toHaveCSS("color-scheme", "dark");
  await options.getByLabel("Light").check();
  await expect(review.locator("html")).toHaveCSS("color-scheme", "light");
  await options.getByLabel("Follow the device").check();
  await expect(review.locator("html")).toHaveCSS("color-scheme", "light dark");
});

test("text and input masking keep both from the upload", async ({ chrome, tester, relay, site }) => {
  await (await chrome.open("options.html")).getByLabel("Mask the page's text").check();
  const page = await chrome.open(`${await site()}/red`);
  await page.evaluate(() => document.body.append("shown on the page"));
  await tester.start(page, "session");
  await page.getByLabel("Note").fill("typed by hand");
  const { recording } = await tester.send(await tester.stop(page));
  expect(recording.privacy).toEqual({ maskText: true, maskInputs: true, networkBodies: false });
  expect(dataOf(recording, "activity", { action: "input" })).not.toEqual([]);
  expect(Buffer.concat(relay.seen.map(({ body }) => body)).toString()).not.toMatch(/shown on the page|typed by hand/);
});

test("the popup, the dock and the review page pass axe", async ({ chrome, tester, site }) => {
  const page = await chrome.open(`${await site()}/red`);
  const popup = await chrome.openPopup(page);
  await popup.getByText("Options", { exact: true }).click();
  await expectAccessible(popup);
  await popup.getByRole("button", { name: "Record video + session" }).click();
  await tester.tick(page);
  const dock = await chrome.open("dock.html");
  await expect(dock.getByRole("timer")).toBeVisible();
  await expectAccessible(dock);
  await dock.close();
  await expectAccessible(await tester.stop(page));
});
