import type { App } from "../app";

const PASSWORD = "kiln-Glaze-4417";

export const gitea: App = {
  name: "gitea",
  setUp({ installed, run, write, port, url }) {
    write(
      "custom/conf/app.ini",
      `[server]\nHTTP_ADDR = 127.0.0.1\nHTTP_PORT = ${port}\nROOT_URL = ${url}/\nDISABLE_SSH = true\nOFFLINE_MODE = true
[database]\nDB_TYPE = sqlite3\n[security]\nINSTALL_LOCK = true\n[cron.update_checker]\nENABLED = false\n`,
    );
    const program = ["sh", "-c", 'exec "$0" --work-path "$PWD" "$@"', installed("conda/bin/gitea")];
    run(...program, "migrate");
    const account = ["--username", "keeper", "--password", PASSWORD, "--email", "keeper@example.com"];
    run(...program, "admin", "user", "create", "--admin", "--must-change-password=false", ...account);
    return [...program, "web"];
  },
  async visit(page, url, look) {
    await page.goto(url);
    await look("home");
    await page.goto(`${url}/user/login`);
    await page.locator("#user_name").fill("keeper");
    await page.locator("#password").fill(PASSWORD);
    await page.getByRole("button", { name: "Sign In" }).click();
    await page.waitForURL(`${url}/`);
    await page.goto(`${url}/repo/create`);
    await page.locator("#repo_name").fill("glazes");
    await page.locator("input[name=auto_init]").check({ force: true });
    await page.getByRole("button", { name: "Create Repository" }).click();
    await page.waitForURL("**/glazes");
    await look("repository");
    await page.goto(`${url}/keeper/glazes/issues/new`);
    await page.locator("#issue_title").fill("The blue glaze runs");
    await page.locator("textarea[name=content]").fill("It **runs** when fired:\n\n- [x] cone 6\n- [ ] cone 10 :fire:");
    await page.getByRole("button", { name: "Create Issue" }).click();
    await page.waitForURL("**/issues/1");
    await look("issue");
  },
};
