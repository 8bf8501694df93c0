import { pageEvents, recordingOf } from "@playhead/testing";
import { randomUUID } from "node:crypto";
import { injected, MARKUP } from "../evidence";
import { expect, expectAccessible, test } from "../fixtures";
import { draw, editorOf, save } from "./editor";
import {
  addImage,
  button,
  PAGE_URL,
  paintedVisit,
  panel,
  removeEverywhere,
  seekBar,
  statesOf,
  threadOf,
  uploadFilmed,
} from "./page";
import { coloursOf, plainImage, type Spot } from "./pixels";

function near(x: number, y: number) {
  return { x: expect.closeTo(x, 1.9), y: expect.closeTo(y, 1.9) };
}

test("a frame takes a point and marks, which later revisions undo and clear", async ({
  page,
  server: { admin },
  projectId,
  signIn,
}) => {
  const { threadId, recordingId } = await admin.upload(paintedVisit(), { projectId });
  const latest = async () => (await threadOf(admin, threadId)).assets[0];
  // On the line, the circle's top, the circle's middle, the line that is undone, and the pin beside its number.
  const spots: Spot[] = [
    [0.2, 0.3],
    [0.7, 0.2],
    [0.7, 0.4],
    [0.2, 0.9],
    [0.508, 0.8],
  ];
  const colours = async () => coloursOf(page, admin, await latest(), ...spots);
  const [editor, dialog] = [editorOf(page), page.getByRole("dialog", { name: "Frame at 0:02.5" })];
  await signIn(await admin.newKey(projectId, "reviewer"));
  await page.goto(`/recordings/${recordingId}?t=2500`);

  await button(page, "Annotate frame").click();
  await draw(page, "Pencil", [0.1, 0.3], [0.3, 0.3], [0.3, 0.5]);
  await draw(page, "Circle", [0.6, 0.2], [0.65, 0.3], [0.8, 0.6]);
  await draw(page, "Pencil", [0.1, 0.9], [0.3, 0.9]);
  await button(editor, "Undo").click();
  await button(editor, "Clear marks").click();
  await button(editor, "Undo").click();
  await draw(page, "Point", [0.5, 0.8]);
  await expect(editor.getByLabel("Comment")).toBeFocused();
  await button(editor, "Save").click();
  await expect(editor.getByRole("alert")).toContainText("Write a comment");
  await editor.getByLabel("Comment").fill(MARKUP);
  await expectAccessible(page);
  await save(page);

  const { assets, context } = await threadOf(admin, threadId);
  const frame = { recordingId, atMs: 2500 };
  expect(context.annotations).toMatchObject([
    { body: MARKUP, anchor: { screenshotPoint: near(0.5, 0.8) }, recordingFrame: frame },
  ]);
  expect(assets).toMatchObject([
    {
      recordingFrame: frame,
      redaction: "reviewed",
      markup: [{ tool: "pencil" }, { tool: "ellipse", points: [near(0.6, 0.2), near(0.8, 0.6)] }],
    },
  ]);
  expect(await colours()).toEqual(["ink", "ink", "magenta", "magenta", "ink"]);
  await expect(panel(page, "Points").getByRole("listitem")).toContainText([`1${MARKUP}`]);

  await page.goto(`/threads/${threadId}`);
  await page.getByRole("button", { name: /^Point: <img/ }).click();
  await expect(dialog).toContainText(MARKUP);
  await expect(seekBar(page)).toHaveValue("2500");
  await expect(injected(page)).toHaveCount(0);
  await expectAccessible(page);

  await button(dialog, "Annotate").click();
  await button(editor, "Undo").click();
  await save(page);
  expect(await colours()).toEqual(["ink", "magenta", "magenta", "magenta", "ink"]);

  await button(dialog, "Annotate").click();
  await button(editor, "Clear marks").click();
  await draw(page, "Point", [0.9, 0.9]);
  await page.keyboard.type("And here");
  await save(page);
  expect(await colours()).toEqual(["magenta", "magenta", "magenta", "magenta", "ink"]);
  await expect(dialog).toContainText(`1${MARKUP}2And here`);

  await button(dialog, "Annotate").click();
  await save(page);
  await expect(dialog.getByRole("option"), "saving no change adds no revision").toHaveCount(4);
  await dialog.getByLabel("Revision").selectOption("Revision 2 of 4");
  await expect(dialog.getByRole("img")).toHaveAttribute("src", assets[0].url);
  expect(await admin.call("recordings.export", { recordingId })).toMatchObject({
    thread: { frames: [{ id: (await latest()).id }] },
  });
});

test("the keyboard alone annotates a video, which pauses", async ({
  page,
  browser,
  server: { admin },
  projectId,
  signIn,
}) => {
  const { threadId, recordingId } = await uploadFilmed(admin, projectId, browser);
  const press = async (...keys: string[]) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  const board = page.getByRole("application");
  await signIn();
  await page.goto(`/recordings/${recordingId}?t=2500`);
  await expect(button(page, "Annotate frame")).toBeEnabled();
  await button(page, "Annotate frame").press("Enter");
  await expect(board).toBeFocused();

  await press("Shift+ArrowUp", "ArrowLeft", "Enter");
  await page.keyboard.type("The total is missing");
  await button(editorOf(page), "Circle").press("Space");
  await board.focus();
  await press("Enter", "Shift+ArrowLeft", "Escape");
  await press("Space", "Shift+ArrowDown", "Shift+ArrowLeft", "Space");
  await button(editorOf(page), "Pencil").press("Enter");
  await board.focus();
  await press("Enter", "Shift+ArrowDown", "ArrowRight", "Enter");
  await press("Enter", "Shift+ArrowDown", "Enter", "Control+z");
  await button(editorOf(page), "Save").press("Enter");
  await expect(button(page, "Annotate frame")).toBeFocused();

  const { assets, context } = await threadOf(admin, threadId);
  expect(context.annotations).toMatchObject([
    { body: "The total is missing", anchor: { screenshotPoint: { x: 0.49, y: 0.4 } } },
  ]);
  expect(assets[1].recordingFrame).toMatchObject({ atMs: 2500, videoTimeMs: 1500 });
  expect(assets[1].redaction, "as its video is").toBe("pending");
  expect(assets[1].markup).toEqual([
    {
      tool: "ellipse",
      points: [
        { x: 0.39, y: 0.4 },
        { x: 0.29, y: 0.5 },
      ],
    },
    {
      tool: "pencil",
      points: [
        { x: 0.29, y: 0.5 },
        { x: 0.29, y: 0.6 },
        { x: 0.3, y: 0.6 },
      ],
    },
  ]);
  expect(await coloursOf(page, admin, assets[1], [0.9, 0.1])).toEqual(["green"]);
  await expect(seekBar(page), "the editor's keys do not reach the player").toHaveValue("2500");

  await seekBar(page).fill("1000");
  await button(page, "Play or pause").click();
  await expect(page.locator("video")).toHaveJSProperty("paused", false);
  await button(page, "Annotate frame").click();
  await expect(board).toBeVisible();
  await expect(page.locator("video")).toHaveJSProperty("paused", true);
  await button(editorOf(page), "Cancel").click();
  expect((await threadOf(admin, threadId)).assets).toEqual(assets);
});

test("another client's marks stay, and so does a revision that is made meanwhile", async ({
  page,
  server: { admin },
  projectId,
  signIn,
}) => {
  const threadId = await admin.newThread(projectId, PAGE_URL);
  const markup = [
    {
      tool: "pencil",
      points: [
        { x: 0, y: 0 },
        { x: 1, y: 1 },
      ],
    },
  ];
  await addImage(admin, threadId, await plainImage(page, "blue"), { markup });
  const latest = async () => (await threadOf(admin, threadId)).assets[0];
  const editor = editorOf(page);
  await signIn();
  await page.goto(`/threads/${threadId}`);
  await button(page, "Open screenshot").click();
  await button(page, "Annotate").click();
  await expect(button(editor, "Clear marks"), "they are part of the bitmap").toBeDisabled();
  await draw(page, "Pencil", [0.1, 0.5], [0.3, 0.5]);
  await save(page);
  expect(await coloursOf(page, admin, await latest(), [0.2, 0.5], [0.8, 0.5])).toEqual(["ink", "blue"]);

  await button(page, "Annotate").click();
  await button(editor, "Clear marks").click();
  const covered = await addImage(admin, threadId, await plainImage(page, "yellow"), {
    replacesAssetId: (await latest()).id,
  });
  await button(editor, "Save").click();
  await expect(editor.getByRole("alert")).toContainText("a later version of that image exists");
  expect((await latest()).id).toBe(covered.id);

  await button(editor, "Cancel").click();
  await expect(page.getByRole("dialog").getByRole("img")).toHaveAttribute("src", covered.url);
  await button(page, "Annotate").click();
  await draw(page, "Pencil", [0.1, 0.5], [0.3, 0.5]);
  await save(page);
  expect(await coloursOf(page, admin, await latest(), [0.2, 0.5], [0.8, 0.5])).toEqual(["ink", "yellow"]);
});

test("marking an image clears nothing that was withheld, also by a verdict that comes meanwhile", async ({
  page,
  server: { admin },
  projectId,
  signIn,
}) => {
  const threadId = await admin.newThread(projectId, PAGE_URL);
  await addImage(admin, threadId, await plainImage(page, "blue"));
  const mark = async (y: number) => {
    await button(page, "Annotate").click();
    await draw(page, "Pencil", [0.1, y], [0.3, y]);
  };
  await signIn();
  await page.goto(`/threads/${threadId}`);
  await button(page, "Open screenshot").click();
  await mark(0.2);
  await save(page);
  expect(await statesOf(admin, threadId)).toEqual(["pending"]);

  await button(page, "Approve").click();
  await expect(page.getByRole("dialog").getByText("Approved")).toBeVisible();
  await mark(0.4);
  await save(page);
  expect(await statesOf(admin, threadId)).toEqual(["reviewed"]);

  await mark(0.6);
  await admin.call("assets.review", { assetId: (await threadOf(admin, threadId)).assets[0].id, redaction: "rejected" });
  await button(editorOf(page), "Save").click();
  await expect(editorOf(page).getByRole("alert")).toContainText("A reviewer has rejected what this picture shows");
  expect(await statesOf(admin, threadId)).toEqual(["rejected"]);
});

test("marks on a screenshot that a policy has filled since the editor opened await approval", async ({
  page,
  server: { admin },
  projectId,
  signIn,
}) => {
  const heading = "Badge EMP-123456";
  const { threadId, recordingId } = await admin.upload(paintedVisit(heading), { projectId });
  const digest = [...heading].reduce((sum, it) => Math.imul(sum ^ it.charCodeAt(0), 0x01000193) >>> 0, 0x811c9dc5);
  const boxes = [{ nodeId: 7, digest, rects: [[0, 0, 0.5, 0.2]] }];
  await addImage(admin, threadId, await plainImage(page, "red"), { recordingFrame: { recordingId, atMs: 0 }, boxes });
  await expect.poll(() => statesOf(admin, threadId)).toEqual(["sanitized"]);
  await signIn();
  await page.goto(`/threads/${threadId}`);
  await button(page, "Open frame at 0:00.0").click();
  await button(page, "Annotate").click();
  await draw(page, "Pencil", [0.1, 0.5], [0.3, 0.5]);
  await removeEverywhere(admin, projectId, "EMP-[0-9]{6}");
  await save(page);

  const [marked] = (await threadOf(admin, threadId)).assets;
  expect(await coloursOf(page, admin, marked, [0.25, 0.1]), "the editor had the older pixels").toEqual(["red"]);
  expect(marked.redaction).toBe("pending");
});

test("a comment that was made while recording is a point, with its screenshot", async ({
  page,
  server: { admin },
  projectId,
  signIn,
}) => {
  const annotationId = randomUUID();
  const comment = { action: "annotation", annotationId, body: "This button jumps", anchor: {} };
  const recording = recordingOf([...pageEvents("Cart"), { atMs: 1200, type: "activity", data: comment }]);
  const { threadId, recordingId } = await admin.upload(recording, { projectId });
  const recordingFrame = { recordingId, atMs: 1200, annotationId };
  const { url } = await addImage(admin, threadId, await plainImage(page, "blue"), { recordingFrame });
  await signIn();
  await page.goto(`/threads/${threadId}`);
  await expect(page.getByRole("button", { name: /^Point: This button jumps/ })).toBeVisible();
  await button(panel(page, "Points"), "Go to 0:01.2").click();
  await expect(seekBar(page)).toHaveValue("1200");
  await button(panel(page, "Points"), "Image").click();
  await expect(page.getByRole("dialog")).toContainText("This button jumps");
  await expect(page.getByRole("dialog").locator("img")).toHaveAttribute("src", url);
});

test("unsaved marks outlast one Escape, and a comment needs a point and must fit", async ({
  page,
  server: { admin },
  projectId,
  signIn,
}) => {
  const threadId = await admin.newThread(projectId, PAGE_URL);
  const original = await addImage(admin, threadId, await plainImage(page, "blue"));
  const editor = editorOf(page);
  await signIn();
  await page.goto(`/threads/${threadId}`);
  await button(page, "Open screenshot").click();
  await button(page, "Annotate").click();
  await draw(page, "Pencil", [0.1, 0.5], [0.3, 0.5]);
  await page.keyboard.press("Escape");
  await expect(editor.getByRole("status")).toContainText("This is not saved");
  await page.keyboard.press("Escape");
  await expect(editor).toHaveCount(0);
  expect((await threadOf(admin, threadId)).assets).toEqual([original]);

  await button(page, "Annotate").click();
  await editor.getByLabel("Comment").fill("x".repeat(4001));
  await button(editor, "Save").click();
  await expect(editor.getByRole("alert")).toContainText("Place a point");
  await draw(page, "Point", [0.5, 0.5]);
  await button(editor, "Save").click();
  await expect(editor.getByRole("alert")).toContainText("up to 4,000 characters");
  await editor.getByLabel("Comment").fill("It shows Bearer abcdef0123456789abcdef");
  await save(page);
  await expect(page.getByRole("dialog").locator("mark")).toBeVisible();
  await expect(page.getByRole("dialog")).not.toContainText("abcdef");
});
