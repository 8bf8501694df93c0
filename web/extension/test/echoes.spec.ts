import { expect, logsOf, test } from "./harness";

const PASSWORD = "Summer2024!";
const STORED_EVENTS = `new Promise((resolve) => {
  indexedDB.open("playhead").onsuccess = ({ target: { result } }) => {
    result.transaction("events").objectStore("events").getAll().onsuccess = ({ target }) =>
      resolve(JSON.stringify(target.result));
  };
})`;
const OTHER_STORAGE = "Promise.all([chrome.storage.local.get(), chrome.storage.session.get()]).then(JSON.stringify)";

test("a password's echoes are masked before it is typed, after a navigation and after a restart", async ({
  chrome,
  tester,
  site,
}) => {
  const url = await site();
  const page = await chrome.open(`${url}/red`);
  await tester.start(page, "session");
  const stored = () => chrome.inExtension<string>(STORED_EVENTS);
  await page.evaluate((password) => {
    console.log(`early ${password}`);
    const field = document.body.appendChild(Object.assign(document.createElement("input"), { type: "password" }));
    field.oninput = () => console.log(field.value);
  }, PASSWORD);
  await expect.poll(stored).toContain("early ");
  await page.locator("[type=password]").pressSequentially(PASSWORD);
  await expect.poll(stored).toContain("early [redacted]");

  await page.goto(`${url}/blue?q2=Summer2024%21`);
  await expect.poll(stored).toContain("A blue page");
  await chrome.stopWorker(page);
  await page.getByRole("button", { name: "Press" }).click();
  await expect((await tester.frame(page, "dock")).getByRole("status")).toContainText("worker restarted");
  await page.evaluate((password) => console.log(`late ${password}`), PASSWORD);
  await expect.poll(stored).toContain("late [redacted]");
  expect(await stored()).not.toContain("Summer20");

  await page.bringToFront();
  const { recording } = await tester.send(await tester.stop(page));
  expect(logsOf(recording).slice(-6)).toEqual(["Summer2", ...Array(4).fill("[redacted]"), "late [redacted]"]);
  expect(JSON.stringify(recording)).not.toContain("Summer20");
  expect(await chrome.inExtension(OTHER_STORAGE)).not.toContain("Summer20");
});
