import { readFile } from "node:fs/promises";
import { unzipSync } from "fflate";
import { expect, expectAccessible, test } from "./fixtures";

test("the viewer offers the extension, with the steps to install it", async ({ page, signIn, server, projectId }) => {
  await signIn(await server.admin.newKey(projectId, "reviewer"));
  await page.goto("/");
  await page.getByRole("link", { name: "Extension" }).click();
  await page.reload();
  await expect(page.getByRole("main").getByRole("list")).toContainText(new RegExp(`Load unpacked.*${server.url}`));
  await expectAccessible(page);

  const [download] = await Promise.all([
    page.waitForEvent("download"),
    page.getByRole("link", { name: "Download the extension" }).click(),
  ]);
  expect(download.suggestedFilename()).toBe("playhead-extension.zip");
  const files = unzipSync(await readFile(await download.path()));
  const { name, background, action, icons } = JSON.parse(Buffer.from(files["manifest.json"] ?? "").toString());
  expect(name).toBe("Playhead");
  expect(Object.keys(files)).toEqual(
    expect.arrayContaining([background.service_worker, action.default_popup, ...Object.values(icons)]),
  );
});
