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

test("a typed password is masked in the tester's comments and description", async ({ chrome, tester, relay, site }) => {
  const page = await chrome.open(`${await site()}/red`);
  await page.getByLabel("Note").evaluate((field: HTMLInputElement) => (field.type = "password"));
  await tester.start(page, "session");
  await tester.comment(page, `I will try ${PASSWORD} next`);
  await page.getByLabel("Note").fill(PASSWORD);
  await tester.comment(page, `It refuses ${PASSWORD} here`);
  const review = await tester.stop(page);
  await review.getByLabel("What went wrong?").fill(`No way in with ${PASSWORD} today`);
  relay.faultOf = (path) => (path.includes("threads.create") ? "no answer" : undefined);
  await review.getByRole("button", { name: "Send", exact: true }).click();
  await expect(review.getByRole("alert")).toContainText("cannot be reached");

  expect(await chrome.inExtension("chrome.storage.local.get().then(JSON.stringify)")).not.toContain(PASSWORD);
  // As when Chrome closes.
  await chrome.inExtension("chrome.storage.session.clear()");
  relay.faultOf = () => undefined;
  await review.reload();
  await review.getByRole("button", { name: "Retry" }).click();
  const { thread } = await tester.sent(review);

  expect([thread.body, ...(thread.context.annotations ?? []).map(({ body }) => body)]).toEqual([
    "No way in with [redacted] today",
    "I will try [redacted] next",
    "It refuses [redacted] here",
  ]);
  expect(Buffer.concat(relay.seen.map(({ body }) => body)).toString()).not.toContain(PASSWORD);
});
