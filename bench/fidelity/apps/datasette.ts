import type { App } from "../app";

const SEED = `import sqlite3
with sqlite3.connect("kiln.db") as db:
    db.execute("create table firings (id integer primary key, glaze text, cone integer, hours real)")
    db.executemany("insert into firings values (?, ?, ?, ?)", [(n, ["celadon", "shino", "tenmoku"][n % 3], 4 + n % 7, n / 4) for n in range(80)])`;

export const datasette: App = {
  name: "datasette",
  setUp({ installed, run, port }) {
    run(installed("python/bin/python"), "-c", SEED);
    return [installed("python/bin/datasette"), "kiln.db", "--host", "127.0.0.1", "--port", String(port)];
  },
  async visit(page, url, look) {
    await page.goto(`${url}/kiln/firings?_facet=glaze`);
    await look("table");
    await page.mouse.wheel(0, 900);
    await look("scrolled");
    await page.getByRole("link", { name: "View and edit SQL" }).click();
    await look("query");
  },
};
