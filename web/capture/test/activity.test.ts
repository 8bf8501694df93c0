import { expect, test } from "vitest";
import { dataOf, recordingPage, useBrowser } from "./harness";

useBrowser();

const unmasked = { privacy: { maskInputs: false } };

test("a click names the nearest control, the pointer and the viewport", async () => {
  const { page, stop } = await recordingPage(`
    <button id="save" name="act" role="tab" data-testid="save-it" onclick="event.stopPropagation()"
      style="position: fixed; left: 100px; top: 50px; width: 200px; height: 40px"><b>Save</b>  now</button>
    <section style="position: fixed; top: 300px; width: 100px; height: 100px"><p>Many words</p></section>`);
  await page.keyboard.down("Shift");
  await page.mouse.dblclick(190, 70);
  await page.keyboard.up("Shift");
  await page.mouse.click(50, 390, { button: "right" });
  await page.evaluate("save.click()");

  const [first, second, missed, ...others] = dataOf(await stop(), "activity", { action: "click" });
  expect(first).toStrictEqual({
    action: "click",
    tag: "BUTTON",
    role: "tab",
    testId: "save-it",
    id: "save",
    name: "act",
    label: "Save now",
    button: 0,
    clickCount: 1,
    pointerType: "mouse",
    modifiers: { alt: false, ctrl: false, meta: false, shift: true },
    x: 190,
    y: 70,
    viewport: { width: 1000, height: 600, devicePixelRatio: 1 },
  });
  expect(second).toStrictEqual({ ...first, clickCount: 2 });
  expect(missed).toMatchObject({ tag: "SECTION", button: 2 });
  expect(Object.keys(missed)).not.toContain("label");
  expect(others).toEqual([]);
});

test("a target is found in a shadow root, and its fields are cut", async () => {
  const { page, stop } = await recordingPage(`<div><template shadowrootmode="open">
    <a id="${"i".repeat(200)}" aria-label="${"l".repeat(200)}"><i>Go</i></a></template></div>`);
  await page.getByText("Go").click();

  expect(dataOf(await stop(), "activity", { action: "click" })).toMatchObject([
    { tag: "A", id: "i".repeat(120), label: "l".repeat(160) },
  ]);
});

test("each change of a field is one input", async () => {
  const { page, stop } = await recordingPage(
    `<label>Town <input name="town"></label> <label>Gift <input type="checkbox"></label>
     <label>Size <select><option>S<option>M</select></label> <textarea placeholder="Notes"></textarea>`,
    unmasked,
  );
  await page.getByLabel("Town").pressSequentially("Ay");
  await page.getByLabel("Gift").check();
  await page.getByLabel("Size").selectOption("M");
  await page.getByPlaceholder("Notes").fill("n".repeat(2001));

  const shown = { action: "input", valueMasked: false, valueTruncated: false };
  const town = { ...shown, tag: "INPUT", name: "town", label: "Town", inputType: "insertText" };
  expect(dataOf(await stop(), "activity", { action: "input" })).toStrictEqual([
    { ...town, value: "A" },
    { ...town, value: "Ay" },
    { ...shown, tag: "INPUT", label: "Gift", inputType: "change", checked: true, value: "on" },
    { ...shown, tag: "SELECT", label: "Size", inputType: "change", value: "M" },
    {
      ...shown,
      tag: "TEXTAREA",
      label: "Notes",
      inputType: "insertText",
      value: "n".repeat(2000),
      valueTruncated: true,
    },
  ]);
});

test("a change of visibility gives the state", async () => {
  const { page, stop } = await recordingPage("<p>Hello");
  // Playwright keeps its pages visible.
  await page.evaluate(`Object.defineProperty(document, "visibilityState", { value: "hidden" });
    document.dispatchEvent(new Event("visibilitychange"))`);

  expect(dataOf(await stop(), "activity", { action: "visibility" })).toStrictEqual([
    { action: "visibility", state: "hidden" },
  ]);
});
