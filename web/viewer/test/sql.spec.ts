import { readFile } from "node:fs/promises";
import type { Page } from "@playwright/test";
import { EXAMPLES } from "../src/sql/examples";
import { brokenCheckout, injected, MARKUP, rowsOf } from "./evidence";
import { expect, expectAccessible, test, typeOver } from "./fixtures";

const editorOf = (page: Page) => page.getByRole("textbox", { name: "Query" });

async function run(page: Page, query: string) {
  await typeOver(editorOf(page), query);
  await editorOf(page).press("Control+Enter");
}

test.beforeEach(async ({ page, signIn }) => {
  await signIn();
  await page.goto("/sql");
});

test("a row links to its moment, and is still there on the way back", async ({ page, server, projectId }) => {
  const recording = brokenCheckout();
  await server.admin.upload(recording, { projectId });
  const { seq } = recording.events.at(-1);
  await page.getByRole("button", { name: "Run" }).click();
  const rows = rowsOf(page, "Results");
  await expect(rows).toHaveText([/The total is undefined/, /Payment was declined/]);
  await expectAccessible(page);

  await page.getByRole("link", { name: "Replay row 1" }).click();
  await expect(page).toHaveURL(`/recordings/${recording.id}?t=1500.5&seq=${seq}`);
  await expect(page.getByRole("list", { name: "Events" }).locator("[aria-current=true]")).toContainText("is undefined");
  await page.goBack();
  await expect(rows).toHaveCount(2);
  await run(page, "SELECT recording_id FROM recordings");
  await expect(page.getByRole("link", { name: "Replay row 1" })).toHaveAttribute("href", `/recordings/${recording.id}`);
});

test("a query reads the chosen project, unless all are asked for", async ({ page, server: { admin } }) => {
  const { recordingId } = await admin.upload(brokenCheckout(), { projectId: await admin.newProject() });
  await run(page, `SELECT url FROM recordings WHERE recording_id = '${recordingId}'`);
  await expect(page.getByText("The query gave no rows")).toBeVisible();
  await page.getByLabel("Across all my projects").check();
  await page.getByRole("button", { name: "Run" }).click();
  await expect(rowsOf(page, "Results")).toHaveText(["https://shop.example/checkout"]);
});

test("values are shown exactly, and as text", async ({ page }) => {
  const long = `${MARKUP} ${"and more ".repeat(20)}end`;
  await run(page, `SELECT 9007199254740993 a, [-9223372036854775807] b, NULL c, '' d, 'NULL' e, '${long}' f`);
  const cells = rowsOf(page, "Results").locator("td");
  await expect(cells).toHaveText(["9007199254740993", "[-9223372036854775807]", "NULL", "", "NULL", /^<img.*…$/]);
  await expect(cells.nth(2).locator("i")).toHaveCount(1);
  await expect(cells.nth(4).locator("i")).toHaveCount(0);
  await cells.last().getByRole("button").click();
  await expect(page.getByRole("dialog").locator("pre")).toHaveText(long);
  await expect(injected(page)).toHaveCount(0);
  await expectAccessible(page);
});

test("a long answer is shown a page at a time", async ({ page }) => {
  await run(page, "SELECT unnest(range(1, 20001)) AS number");
  await expect(page.getByText(/^20,000 rows in/)).toBeVisible();
  await expect(rowsOf(page, "Results")).toHaveCount(100);
  await page.getByRole("button", { name: "Next" }).click();
  await expect(rowsOf(page, "Results").first()).toHaveText("101");
});

test("a mistake is named with its place and a suggestion", async ({ page }) => {
  await run(page, "SELECT level,\n  '🛒', mesage FROM console");
  await expect(page.getByRole("alert")).toHaveText(/line 2, column 8: .*did you mean message\?/);
  await expectAccessible(page);
  await page.getByRole("button", { name: "Go to line 2" }).click();
  await expect(editorOf(page)).toBeFocused();
  expect(await page.evaluate(() => String(getSelection()))).toBe("mesage");
});

test("a link fills the query in and does not run it", async ({ page }) => {
  const query = "SELECT '100%25 & a+b' AS text";
  await run(page, query);
  await expect(rowsOf(page, "Results")).toHaveText(["100%25 & a+b"]);
  const link = page.url();

  await page.goto("about:blank");
  const sent: string[] = [];
  page.on("request", (request) => request.url().endsWith("sql.query") && sent.push(request.postDataJSON().query));
  await page.goto(link);
  await expect(editorOf(page)).toHaveText(query);
  await expect(page.getByText("vitals", { exact: true })).toBeVisible();
  await expect(page.getByText("Run the query to see its rows")).toBeVisible();
  expect(sent).toEqual([expect.stringContaining("information_schema")]);
});

test("cancelling ends the request", async ({ page }) => {
  await expect(page.getByText("vitals", { exact: true })).toBeVisible();
  await page.route("**/api/sql.query", () => {}, { times: 1 });
  const sent = page.waitForRequest("**/api/sql.query");
  await run(page, "SELECT 1");
  await sent;
  const ended = page.waitForEvent("requestfailed");
  await page.getByRole("button", { name: "Cancel" }).click();
  expect((await ended).postDataJSON().query).toBe("SELECT 1");
  await expect(page.getByText("The query was cancelled.")).toBeVisible();
  await page.getByRole("button", { name: "Run" }).click();
  await expect(rowsOf(page, "Results")).toHaveText(["1"]);
});

test("the schema is listed and completed, and Tab leaves the editor", async ({ page }) => {
  await page.locator("summary", { hasText: /^network$/ }).click();
  await typeOver(editorOf(page), "SELECT ");
  await page.getByRole("button", { name: "duration_ms float" }).click();
  for (const [start, whole] of [
    [", transf", "transfer_bytes"],
    [" FROM netw", "network"],
  ]) {
    await page.keyboard.type(start);
    await expect(page.getByRole("listbox").getByRole("option", { selected: true })).toHaveText(whole);
    if (whole === "network") await expectAccessible(page);
    await expect(page.locator(".cm-tooltip-autocomplete-disabled")).toHaveCount(0);
    await page.keyboard.press("Enter");
  }
  await expect(editorOf(page)).toHaveText("SELECT duration_ms, transfer_bytes FROM network");
  await page.keyboard.press("Tab");
  await expect(page.getByRole("button", { name: "Run" })).toBeFocused();
});

test("every example is a query that the server takes", async ({ page, server, projectId }) => {
  await server.admin.upload(brokenCheckout(), { projectId });
  for (const [name, query] of Object.entries(EXAMPLES)) {
    await page.getByRole("button", { name }).click();
    const answer = page.waitForResponse(
      (response) => response.request().postData()?.includes(JSON.stringify(query)) ?? false,
    );
    await page.getByRole("button", { name: "Run" }).click();
    expect((await (await answer).json()).error, name).toBeUndefined();
  }
});

test("an answer is drawn as bars or a line, of the chosen columns", async ({ page }) => {
  const values = `('<b data-injected>', 1, 30, TIMESTAMP '2026-03-02 09:00:00'), ('cart', 3, 10, TIMESTAMP '2026-03-02 10:00:00'), ('pay', NULL, 20, TIMESTAMP '2026-03-02 11:00:00')`;
  await run(page, `SELECT * FROM (VALUES ${values}) AS t(step, errors, visits, hour)`);
  await page.getByRole("button", { name: "Chart" }).click();
  const chart = page.getByRole("img", { name: "chart of" });
  const shares = async () => {
    const widths = await chart
      .locator("rect")
      .evaluateAll((bars) => bars.map((bar) => Number(bar.getAttribute("width"))));
    return widths.map((width) => Math.round((3 * width) / Math.max(...widths)));
  };
  await expect(chart).toHaveAccessibleName("A bar chart of errors by step");
  await expect.poll(shares).toEqual([1, 3]);
  await expect(page.getByText("Not drawn: 1 row with a null.")).toBeVisible();
  await expect(chart).toContainText("<b data-injected>");
  await page.getByLabel("Value").selectOption("visits");
  await expect.poll(shares).toEqual([3, 1, 2]);
  await expectAccessible(page);

  await page.getByLabel("Kind").selectOption("Line");
  await page.getByLabel("By", { exact: true }).selectOption("hour");
  await expect(chart.locator("circle")).toHaveCount(3);
  await expect(chart).toContainText("10");
  await page.getByLabel("Colour").selectOption("step");
  await expect(chart).toContainText("cart");
  await expect(injected(page)).toHaveCount(0);

  await run(page, "SELECT 'words' AS only_text");
  await expect(page.getByText("A chart needs a column of numbers")).toBeVisible();
});

test("a query typed over another does not take on its first word's colour", async ({ page }) => {
  await expect(page.locator(".tok-keyword").first()).toHaveText("SELECT");
  await typeOver(editorOf(page), "SELECT recording_id, at_ms FROM network LIMIT 30");
  const plain = await page.locator("body").evaluate((it) => getComputedStyle(it).color);
  await expect(page.locator(".cm-line")).toHaveCSS("color", plain);
});

test("results are downloaded as CSV in which no text is a formula", async ({ page }) => {
  await run(page, `SELECT -9007199254740993 "=n", NULL b, '' c, ' =1+1' d, 'x;@y,"é"' e, true f`);
  const [file] = await Promise.all([page.waitForEvent("download"), page.getByText("Download CSV").click()]);
  expect(await readFile(await file.path(), "utf8")).toBe(
    `\ufeff"'=n","b","c","d","e","f"\n-9007199254740993,,"","' =1+1","x;'@y,""é""",true\n`,
  );
});

test("a query is saved under a name, and deleted", async ({ page }) => {
  await typeOver(editorOf(page), "SELECT 7");
  await page.getByRole("button", { name: "Save this one" }).click();
  await page.getByLabel("Name").fill("Lucky");
  await expectAccessible(page);
  await page.keyboard.press("Enter");
  await typeOver(editorOf(page), "SELECT 8");
  await page.reload();
  await page.getByRole("button", { name: "Lucky", exact: true }).click();
  await expect(editorOf(page)).toHaveText("SELECT 7");
  await page.getByRole("button", { name: "Delete Lucky" }).click();
  await expect(page.getByText("Lucky")).toHaveCount(0);
});

test("a line names its time zone, and breaks where a period has no row", async ({ page }) => {
  await run(page, "SELECT to_timestamp(n * 3600) AS hour, n FROM (SELECT unnest([1, 2, 5, 6]) AS n)");
  await page.getByRole("button", { name: "Chart" }).click();
  const chart = page.getByRole("img", { name: "chart of" });
  await expect(chart).toContainText("hour (UTC)");
  await expect(chart.locator("path[d*=L]").last()).toHaveAttribute("d", /^M[^ML]+L[^ML]+M[^ML]+L[^ML]+$/);
});
