import { requested } from "../evidence";
import { expect, expectAccessible, test } from "../player/fixtures";
import { DAY, visitWith } from "./fixtures";

const TRACE_ID = "4bf92f3577b34da6a3ce929d0e0e4736";

test("a request shows its ids, and links to its trace once the project has a template", async ({
  page,
  player,
  open,
}) => {
  const [request, response, finished] = requested(1500, "https://shop.example/api/pay", 502);
  Object.assign(request.data, { requestHeaders: { traceparent: `00-${TRACE_ID}-00f067aa0ba902b7-01` } });
  Object.assign(response.data, { responseHeaders: { "X-Request-Id": "pay/7&b" } });
  await open(visitWith([request, response, finished], DAY), { query: "seq=3" });
  await expect(player.details).toContainText(`Trace ID${TRACE_ID}Server request IDpay/7&b`);
  const link = player.details.getByRole("link", { name: "Open in tracing tool" });
  await expect(link).toHaveCount(0);
  await player.inspector.getByText("At playhead").click();
  await expect(player.details).not.toContainText("pay/7&b");

  const address = page.url();
  async function save(template: string) {
    await page.goto("/settings/tracing");
    await page.getByLabel("Link template").fill(template);
    await page.getByRole("button", { name: "Save link" }).click();
  }
  await save("https://traces.example/");
  await expect(page.getByRole("alert")).toContainText("{traceId}");
  await expectAccessible(page);
  await save("https://traces.example/{traceId}?request={requestId}");
  await expect(page.getByText("Requests link to their traces")).toBeVisible();
  await page.goto(address);
  await expect(link).toHaveAttribute("href", `https://traces.example/${TRACE_ID}?request=pay%2F7%26b`);
  await expect(link).toHaveAttribute("rel", "noreferrer");
  await save("");
  await expect(page.getByText("Requests have no link")).toBeVisible();
});
