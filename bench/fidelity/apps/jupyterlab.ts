import type { App } from "../app";

const cell = (cell_type: string, source: string, id: string): object => ({
  ...{ id, cell_type, source, metadata: {} },
  ...(cell_type === "code" && { outputs: [], execution_count: null }),
});

export const jupyterlab: App = {
  name: "jupyterlab",
  setUp({ installed, write, port }) {
    const cells = Array.from({ length: 12 }, (_, step) => [
      cell("markdown", `## Step ${step}\n\nThe kiln rises by *one* cone, to $T_${step % 10}^2$.`, `text-${step}`),
      cell("code", `for hour in range(3):\n    print(hour, ${step} * 60 + hour)`, `code-${step}`),
    ]).flat();
    const metadata = { kernelspec: { name: "python3", display_name: "Python 3", language: "python" } };
    write("firing.ipynb", JSON.stringify({ cells, metadata, nbformat: 4, nbformat_minor: 5 }));
    const settings = ".jupyter/lab/user-settings/@jupyterlab/apputils-extension/notification.jupyterlab-settings";
    write(settings, JSON.stringify({ fetchNews: "false", checkForUpdates: false }));
    const offline = [
      "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
      "--LabApp.extension_manager=readonly",
    ];
    const served = [
      "--ip=127.0.0.1",
      `--port=${port}`,
      "--no-browser",
      "--allow-root",
      "--IdentityProvider.token=firing",
    ];
    return [installed("python/bin/jupyter-lab"), ...served, ...offline];
  },
  async visit(page, url, look) {
    await page.goto(`${url}/lab?token=firing`);
    await page.locator(".jp-LauncherCard").first().waitFor();
    await page.locator("#jupyterlab-splash").waitFor({ state: "detached" });
    await look("launcher");
    await page.getByText("firing.ipynb").dblclick();
    await page.getByText("| Idle").waitFor();
    await page.getByRole("menuitem", { name: "Run", exact: true }).click();
    await look("menu");
    await page.getByText("Run All Cells", { exact: true }).click();
    await page.getByText("[12]:").first().waitFor();
    await page.mouse.move(800, 400);
    await page.mouse.wheel(0, -500);
    await look("notebook");
  },
};
