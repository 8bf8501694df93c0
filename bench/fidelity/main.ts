// How much a sanitized replay differs from the page, on real apps. docs/page-assets.md gives the method.

import { mkdir, writeFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { type App, withApp } from "./app";
import { datasette } from "./apps/datasette";
import { django } from "./apps/django";
import { gitea } from "./apps/gitea";
import { jupyterlab } from "./apps/jupyterlab";
import { nodeRed } from "./apps/nodeRed";
import { swaggerUi } from "./apps/swaggerUi";
import { compare } from "./compare";
import { record } from "./record";
import { replay } from "./replay";
import { launchChromium, startServer, withoutRepeats } from "./workspace";

const APPS = [datasette, django, gitea, jupyterlab, nodeRed, swaggerUi];
const MOST_DIFFERING = 0.01;

const { values, positionals } = parseArgs({
  options: { apps: { type: "string" }, pictures: { type: "string" } },
  allowPositionals: true,
});
const names = APPS.map(({ name }) => name);
if (!values.apps || !values.pictures || positionals.some((name) => !names.includes(name)))
  throw new Error(`usage: --apps FOLDER --pictures FOLDER [${names.join(" | ")}]...`);
const from = process.env.INIT_CWD ?? ".";
const [apps, pictures] = [resolve(from, values.apps), resolve(from, values.pictures)];

const percent = (share: number): string => `${(100 * share).toFixed(2)}%`;
const kilobytes = (value: unknown): number => Math.round(Buffer.byteLength(JSON.stringify(value)) / 1000);

await mkdir(pictures, { recursive: true });
const [browser, server] = await Promise.all([launchChromium(), startServer()]);

/** Prints a row for each look, and gives lines on its size and on the assets that its replay lacked. */
async function measure(app: App): Promise<string[]> {
  const { recording, looks } = await withApp(app, apps, (url) => record(browser, app, url));
  const sent = withoutRepeats(recording);
  await writeFile(join(pictures, `${app.name}.json`), JSON.stringify(sent));
  await server.admin.upload(sent, { projectId: await server.admin.newProject() });
  const replayed = await replay(browser, server, recording.id, looks);
  for (const [index, { name, screenshot }] of looks.entries()) {
    const differences = [];
    for (const way of ["seek", "play"] as const) {
      const shown = replayed[way][index];
      if (!shown) throw new Error(`${name} was not replayed`);
      const difference = compare(screenshot, shown);
      await writeFile(join(pictures, `${app.name}-${name}-${way}.png`), difference.picture);
      if (difference.differing > MOST_DIFFERING) process.exitCode = 1;
      differences.push(difference);
    }
    const shares = [...differences.map((it) => it.differing), Math.max(...differences.map((it) => it.masked))];
    console.log(`| ${[app.name, name, ...shares.map(percent)].join(" | ")} |`);
  }
  const blocked = new Set(replayed.seek.flatMap((it) => it.blocked));
  const sizes = `${kilobytes(recording)} kB, sent as ${kilobytes(sent)} kB`;
  return [`- ${app.name}: ${sizes}`, ...[...blocked].map((it) => `  - lacks ${it}`)];
}

try {
  const notes = [];
  console.log("| app | view | differs after a seek | differs after playing | masked |\n|---|---|--:|--:|--:|");
  for (const app of APPS) {
    if (positionals.length === 0 || positionals.includes(app.name)) notes.push(...(await measure(app)));
  }
  console.log(`\n${notes.join("\n")}`);
} finally {
  await Promise.all([browser.close(), server.stop()]);
}
