// Serves three apps made of published widgets, and the API that gives them their data.

import { readFile } from "node:fs/promises";
import { serve } from "../../web/extension/test/harness/relay";
import type { Chance } from "./chance";

const BOOTSTRAP = "bootstrap/dist/css/bootstrap.min.css";
const LIBRARIES: Record<string, string[]> = {
  grid: [BOOTSTRAP, "tabulator-tables/dist/css/tabulator.min.css", "tabulator-tables/dist/js/tabulator.min.js"],
  editor: ["quill/dist/quill.snow.css", "quill/dist/quill.js"],
  calendar: [BOOTSTRAP, "fullcalendar/index.global.min.js"],
};

function html(app: string, libraries: string[]): string {
  const tag = (path: string): string =>
    path.endsWith(".css") ? `<link rel="stylesheet" href="/${path}">` : `<script src="/${path}"></script>`;
  return `<!doctype html><meta charset="utf-8"><title>${app}</title>${libraries.map(tag).join("")}
    <main class="container py-3"><input class="form-control mb-2" aria-label="Search"><div id="app"></div></main>
    <script type="module" src="/site/${app}.js"></script>`;
}

function record(chance: Chance): object {
  return {
    id: chance.below(1_000_000),
    title: chance.words(2 + chance.below(4)),
    owner: chance.words(2),
    email: `${chance.words(1)}.${chance.words(1)}@example.com`,
    state: chance.of(["open", "paid", "late", "closed"]),
    amount: chance.below(500_000) / 100,
    day: chance.below(35),
  };
}

export function serveApps(chance: Chance): ReturnType<typeof serve> {
  const files = new Map<string, string>();
  for (const [app, libraries] of Object.entries(LIBRARIES)) {
    for (const path of libraries) files.set(`/${path}`, `node_modules/${path}`);
    files.set(`/site/${app}.js`, `site/${app}.js`);
  }
  files.set("/site/api.js", "site/api.js");

  return serve(async (request, response) => {
    const { pathname, searchParams } = new URL(request.url ?? "/", "http://127.0.0.1");
    const send = (type: string, body: string | Buffer, status = 200): void =>
      void response.writeHead(status, { "content-type": type }).end(body);
    const [libraries, file] = [LIBRARIES[pathname.slice(1)], files.get(pathname)];
    if (libraries) return send("text/html", html(pathname.slice(1), libraries));
    if (file)
      return send(
        file.endsWith(".css") ? "text/css" : "text/javascript",
        await readFile(new URL(file, import.meta.url)),
      );
    if (!pathname.startsWith("/api/")) return send("text/plain", "", 404);
    if (chance.below(12) === 0) return send("application/json", '{"error":"busy"}', chance.of([409, 500, 503]));
    const records = Array.from({ length: Number(searchParams.get("count") ?? 1) }, () => record(chance));
    setTimeout(() => send("application/json", JSON.stringify(records)), chance.below(150));
  });
}
