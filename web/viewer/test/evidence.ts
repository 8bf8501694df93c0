import { pageEvents, recordingOf, type Server, startServer } from "@playhead/testing";
import { type Locator, type Page } from "@playwright/test";

/** If it is ever taken for markup, the page gains an element that `injected` finds. */
export const MARKUP = `<img src=x data-injected onerror="throw 1"><b data-injected>bold</b>`;

export function injected(page: Page): Locator {
  return page.locator("[data-injected]");
}

export function logged(atMs: number, level: string, message: string) {
  return { atMs, type: "console" as const, data: { level, source: "debugger", args: [message] } };
}

export function requested(atMs: number, url: string, status: number) {
  const requestId = `request-${atMs}`;
  return [
    { atMs, type: "network" as const, data: { phase: "request", requestId, url, method: "GET" } },
    { atMs: atMs + 5, type: "network" as const, data: { phase: "response", requestId, url, status } },
    { atMs: atMs + 9, type: "network" as const, data: { phase: "finished", requestId, url, status, durationMs: 9 } },
  ];
}

/** Two errors and one failed request. */
export function brokenCheckout(fields = {}) {
  const events = [
    ...pageEvents("Checkout"),
    ...requested(100, "https://shop.example/api/cart", 200),
    ...requested(400, "https://shop.example/api/pay", 502),
    logged(500, "error", "Payment was declined"),
    logged(1500.5, "error", "The total is undefined"),
  ];
  return recordingOf(events, fields);
}

export function calmVisit(path: string, fields = {}) {
  return recordingOf([...pageEvents("Welcome"), logged(50, "log", "ready")], {
    url: `https://shop.example${path}`,
    ...fields,
  });
}

export function rowsOf(page: Page, table: string): Locator {
  return page.getByRole("table", { name: table }).locator("tbody tr");
}

/** For what the shared server cannot show. */
export async function withServer(options: string[], use: (server: Server, projectId: string) => Promise<void>) {
  const server = await startServer(["serve", ...options]);
  try {
    const { items } = await server.admin.call("projects.list");
    await use(server, items[0].id);
  } finally {
    await server.stop();
  }
}

/** The server does the next such call, and its answer never arrives. */
export function loseNextAnswer(page: Page, operation: string) {
  return page.route(`**/api/${operation}`, (route) => route.fetch().then(() => route.abort()), { times: 1 });
}

/** Passes an operation's real answers through `change`, for states that a healthy server does not reach on demand. */
export function alterAnswers(page: Page, operation: string, change: (data: never, input: never) => void) {
  return page.route(`**/api/${operation}`, async (route) => {
    const response = await route.fetch();
    const json = await response.json();
    change(json.data as never, route.request().postDataJSON() as never);
    await route.fulfill({ response, json });
  });
}
