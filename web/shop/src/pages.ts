import { readFile } from "node:fs/promises";
import { type Call, tokenOf } from "./api";
import { Refusal } from "./store";

const TITLES = new Map([
  ["sign-in", "Sign in"],
  ["products", "Tableware"],
  ["cart", "Your cart"],
  ["checkout", "Checkout"],
  ["order", "Your order"],
]);
const TYPES: Record<string, string> = { css: "text/css", js: "text/javascript" };

function read(name: string): Promise<string> {
  return readFile(new URL(`../site/${name}`, import.meta.url), "utf8").catch(() => {
    throw new Refusal(404, "There is no such file.");
  });
}

export async function servePage(call: Call): Promise<void> {
  const { path, response } = call;
  const send = (type: string, text: string): void =>
    void response.writeHead(200, { "content-type": `${type}; charset=utf-8` }).end(text);
  const redirect = (location: string): void => void response.writeHead(302, { location }).end();

  const type = TYPES[/^\/[\w-]+\.(css|js)$/.exec(path)?.[1] ?? ""];
  if (type) return send(type, await read(path.slice(1)));
  if (path === "/") return redirect(tokenOf(call) ? "/products" : "/sign-in");

  const page = /^\/orders\/\d+$/.test(path) ? "order" : path.slice(1);
  const title = TITLES.get(page);
  if (!title) throw new Refusal(404, "There is no such page.");
  if (page !== "sign-in" && !tokenOf(call)) return redirect("/sign-in");
  const [layout, main] = await Promise.all([read("layout.html"), read(`pages/${page}.html`)]);
  const filled = layout.replace("%TITLE%", title).replaceAll("%PAGE%", page);
  send(
    "text/html",
    filled.replace("%MAIN%", () => main),
  );
}
