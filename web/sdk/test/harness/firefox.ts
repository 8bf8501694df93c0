import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { launch } from "puppeteer-core";
import { onTestFinished } from "vitest";
import { listen } from "./http";

function findFirefox() {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const onPath = ["firefox-esr", "firefox"].flatMap((name) => folders.map((folder) => join(folder, name)));
  const found = process.env.FIREFOX || onPath.find((path) => existsSync(path));
  if (!found) throw new Error("Firefox is not on PATH; install it, or set FIREFOX");
  return found;
}

/** Drives the system's Firefox through WebDriver BiDi. It reaches only this machine. */
export async function launchFirefox() {
  // Firefox sends all but loopback requests to its proxy, and this one passes nothing on.
  const { hostname, port } = new URL(await listen((_, response) => response.writeHead(403).end()));
  const browser = await launch({
    browser: "firefox",
    executablePath: findFirefox(),
    timeout: 90_000,
    // Without it, a release build ignores the setting of the settings server.
    env: { ...process.env, MOZ_REMOTE_SETTINGS_DEVTOOLS: "1" },
    extraPrefsFirefox: {
      "network.proxy.type": 1,
      "network.proxy.http": hostname,
      "network.proxy.http_port": Number(port),
      "network.proxy.ssl": hostname,
      "network.proxy.ssl_port": Number(port),
      "network.proxy.failover_direct": false,
      "network.proxy.allow_bypass": false,
      "network.dns.disabled": true,
      "services.settings.server": "data:,#remote-settings-dummy/v1",
      "app.update.disabledForTesting": true,
      "extensions.update.enabled": false,
      "toolkit.telemetry.enabled": false,
      "datareporting.healthreport.uploadEnabled": false,
      "datareporting.policy.dataSubmissionEnabled": false,
    },
  });
  onTestFinished(() => browser.close());
  return browser;
}
