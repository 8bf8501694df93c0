import type { App } from "../app";

const FLOW = [
  { id: "tab", type: "tab", label: "Kiln" },
  { id: "tick", type: "inject", z: "tab", name: "Tick", x: 140, y: 120, wires: [["heat"]] },
  {
    id: "heat",
    type: "function",
    z: "tab",
    name: "Heat",
    func: "msg.payload += 1;\nreturn msg;",
    outputs: 1,
    x: 320,
    y: 180,
    wires: [["log"]],
  },
  { id: "log", type: "debug", z: "tab", name: "Log", active: true, x: 500, y: 120, wires: [] },
];

export const nodeRed: App = {
  name: "node-red",
  setUp({ installed, write, port }) {
    const settings = {
      ...{ uiHost: "127.0.0.1", uiPort: port, flowFile: "flows.json" },
      telemetry: { enabled: false, updateNotification: false },
      externalModules: { palette: { allowInstall: false } },
      editorTheme: { tours: false, palette: { catalogues: [] } },
    };
    write("settings.js", `module.exports = ${JSON.stringify(settings)}`);
    write("flows.json", JSON.stringify(FLOW));
    return ["sh", "-c", 'exec node "$0" --userDir "$PWD"', installed("node/node_modules/node-red/red.js")];
  },
  async visit(page, url, look) {
    await page.goto(url);
    await page.locator("g#heat").waitFor();
    await page.locator("#red-ui-loading-progress").waitFor({ state: "hidden" });
    await look("flow");
    await page.locator("#red-ui-header-button-sidemenu").click();
    await look("menu");
    await page.locator("#red-ui-header-button-sidemenu").click();
    await page.locator("g#heat").dblclick();
    await page.locator(".monaco-editor .view-line:visible").first().waitFor();
    await look("editor");
  },
};
