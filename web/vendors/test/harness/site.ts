// A small shop whose script is a set-up from the docs, bundled with one version of an SDK.

import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer, request as send, type RequestListener } from "node:http";
import type { AddressInfo } from "node:net";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { onTestFinished } from "vitest";

export const EMAIL = "ada.quill@example.com";
export const PASSWORD = "Tr0ub4dor-in-the-kiln";
export const TOKEN = "zR8kq2Lm9Xv4Tb7Nc1Wd5Yh3";
export const CARD = "4242 4242 4242 4242";

const SHOP = `
async function signIn(event) {
  event.preventDefault();
  console.log("signing in", { password: password.value });
  const { token } = await (await fetch("/api/sign-in?as=" + encodeURIComponent(email.value), { method: "POST" })).json();
  console.warn("Authorization: Bearer " + token);
  identify("customer-17");
  document.querySelector("h1").textContent = "Welcome back";
  document.querySelector("p").textContent = "Card on file: ${CARD}, session " + token;
}
function pay() {
  fetch("/api/orders", { method: "PUT" });
  document.querySelector("h1").textContent = "Payment failed";
  window.order.total;
}`;

const PAGES = {
  "/": `<h1>Sign in</h1><p></p><form onsubmit="signIn(event)">
    <input id="email" type="email"><input id="password" type="password"><button>Sign in</button></form>`,
  "/checkout": `<h1 style="color: rgb(0, 90, 160)">Checkout</h1><button onclick="pay()">Pay</button>`,
};

export async function listen(listener: RequestListener) {
  const server = createServer(listener);
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  return `127.0.0.1:${(server.address() as AddressInfo).port}`;
}

/** Passes requests on as a reverse proxy does. */
export function passTo(address: (path: string) => string): RequestListener {
  return (request, response) => {
    const passed = send(address(request.url), { method: request.method, headers: request.headers }, (answer) =>
      answer.pipe(response.writeHead(answer.statusCode, answer.headers)),
    );
    request.pipe(passed).on("error", () => response.destroy());
  };
}

/** The first block of JavaScript under the heading, with its placeholders filled in. */
export async function setUpIn(page: string, heading: string, values: Record<string, string>) {
  const text = await readFile(new URL(`../../../../docs/${page}`, import.meta.url), "utf8");
  const code = text.split(`## ${heading}`)[1].split("```js")[1].split("```")[0];
  return Object.entries(values).reduce((all, [name, value]) => all.replaceAll(name, value), code);
}

export async function bundled(contents: string, alias: Record<string, string>) {
  const resolveDir = fileURLToPath(new URL("../..", import.meta.url));
  const options = { stdin: { contents, resolveDir }, absWorkingDir: resolveDir, alias, bundle: true };
  return (await build({ ...options, write: false })).outputFiles[0].text;
}

/** Gives its address under `host`. */
export async function serveShop(sdk: string, { host = "shop.test", otherwise = undefined as RequestListener } = {}) {
  const address = await listen((request, response) => {
    const path = request.url.split("?")[0];
    const answer = (type: string, body: string, status = 200) =>
      response.writeHead(status, { "content-type": type }).end(body);
    const head = `<!doctype html><meta charset="utf-8"><link rel="icon" href="data:,">
      <script src="/sdk.js"></script><script src="/shop.js"></script>`;
    if (path in PAGES) answer("text/html", head + PAGES[path]);
    else if (path === "/sdk.js" || path === "/shop.js") answer("text/javascript", path === "/sdk.js" ? sdk : SHOP);
    else if (path === "/api/sign-in") answer("application/json", JSON.stringify({ token: TOKEN }));
    else if (otherwise && path !== "/api/orders") otherwise(request, response);
    else answer("application/json", "{}", 500);
  });
  return `http://${address.replace("127.0.0.1", host)}`;
}
