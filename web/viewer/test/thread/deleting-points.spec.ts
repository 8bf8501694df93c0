import type { Page } from "@playwright/test";
import { randomUUID } from "node:crypto";
import { expect, expectAccessible, test } from "../fixtures";
import { draw, editorOf, save } from "./editor";
import { addImage, button, PAGE_URL, paintedVisit, panel, saveFrameAt, threadOf } from "./page";
import { coloursOf, plainImage, type Spot } from "./pixels";

const pointsIn = (page: Page) => panel(page, "Points").locator(".point");

/** The image's dialog is open. */
async function addPoint(page: Page, body: string, spot: Spot) {
  await button(page, "Annotate").click();
  await draw(page, "Point", spot);
  await editorOf(page).getByLabel("Comment").fill(body);
  await save(page);
}

async function deletePoint(page: Page, number: number) {
  await button(page, `Delete point ${number}`).click();
  await button(page, "Delete point").click();
}

test("a deleted point loses its pin, and the others keep their numbers", async ({
  page,
  server: { admin },
  projectId,
  signIn,
}) => {
  const threadId = await admin.newThread(projectId, PAGE_URL);
  await addImage(admin, threadId, await plainImage(page, "white"));
  await signIn(await admin.newKey(projectId, "reviewer"));
  // Notes the numbers in the last picture that was drawn to be saved.
  await page.addInitScript(() => {
    const { fillText } = CanvasRenderingContext2D.prototype;
    CanvasRenderingContext2D.prototype.fillText = function (text, ...place) {
      const { isConnected, dataset } = this.canvas;
      if (!isConnected) document.body.dataset.pins = dataset.pins = (dataset.pins ?? "") + text;
      fillText.call(this, text, ...place);
    };
  });
  const expectDrawn = (numbers: string) => expect(page.locator("body")).toHaveAttribute("data-pins", numbers);
  await page.goto(`/threads/${threadId}`);
  await button(page, "Open screenshot").click();
  await addPoint(page, "Left", [0.2, 0.5]);
  await addPoint(page, "Middle", [0.5, 0.5]);
  await button(page, "Close").click();

  // The pin's removal fails once, after its comment has gone.
  await page.route("**/api/assets.list", (route) => route.abort());
  await deletePoint(page, 1);
  await expect(page.getByRole("dialog").getByRole("alert")).toContainText("its pin is still on the image");
  await expectAccessible(page);
  await page.unroute("**/api/assets.list");
  await button(page, "Delete point").click();
  await expect(page.getByRole("dialog")).toHaveCount(0);
  await expect(pointsIn(page)).toHaveText(["2Middle"]);
  await expectDrawn("2");
  const [image] = (await threadOf(admin, threadId)).assets;
  expect(await coloursOf(page, admin, image, [0.2 - 0.008, 0.5], [0.5 - 0.008, 0.5])).toEqual(["white", "ink"]);

  await page.reload();
  await button(page, "Open screenshot").click();
  await addPoint(page, "Right", [0.8, 0.5]);
  await expect(pointsIn(page)).toHaveText(["2Middle", "3Right"]);
  await expectDrawn("23");
});

test("a frame is erased with its points, and a reviewer deletes only their own", async ({
  page,
  server: { admin },
  projectId,
  signIn,
}) => {
  const { threadId } = await admin.upload(paintedVisit(), { projectId });
  await signIn(await admin.newKey(projectId, "reviewer"));
  await page.goto(`/threads/${threadId}`);
  await saveFrameAt(page, 2500);
  await page.getByRole("button", { name: "Open frame" }).click();
  await addPoint(page, "Mine", [0.5, 0.5]);
  const white = await plainImage(page, "white");
  const { id: replacesAssetId } = await addImage(admin, threadId, white);
  await addImage(admin, threadId, white, { replacesAssetId, point: { id: randomUUID(), x: 0, y: 0, body: "Theirs" } });

  const dialog = page.getByRole("dialog");
  await button(dialog, "Delete").click();
  await expect(dialog).toContainText("This would erase 2 media files");
  await button(dialog, "Erase").click();
  await expect(dialog).toHaveCount(0);
  await expect(page.getByRole("button", { name: "Open frame" })).toHaveCount(0);
  await expect(pointsIn(page)).toHaveText(["2Theirs"]);

  await deletePoint(page, 2);
  await expect(dialog.getByRole("alert")).toContainText("an administrator can remove it");
  await button(dialog, "Cancel").click();
  await button(page, "Open screenshot").click();
  await button(dialog, "Delete").click();
  await expect(dialog.getByRole("alert")).toContainText("an administrator can remove it");

  await signIn();
  await page.reload();
  await button(page, "Open screenshot").click();
  await button(dialog, "Delete").click();
  await button(dialog, "Erase").click();
  await expect(dialog).toContainText("Erased 2 media files");
  await expect(panel(page, "Points")).toHaveCount(0);
  expect((await threadOf(admin, threadId)).assets).toEqual([]);
});
