import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import type { Browser } from "puppeteer-core";
import { findProgram } from "./programs";

/** Drives the system's Firefox through WebDriver BiDi while `use` runs. It reaches only this machine. */
export async function withFirefox(use: (browser: Browser) => Promise<void>): Promise<void> {
  // It is slow to load, and few tests need it.
  const { launch } = await import("puppeteer-core");
  const executablePath = findProgram("Firefox", "FIREFOX", ["firefox-esr", "firefox"]);
  // Firefox sends all but loopback requests to its proxy, and this one passes nothing on.
  const proxy = createServer((_, response) => response.writeHead(403).end());
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  const { address, port } = proxy.address() as AddressInfo;
  let browser: Browser | undefined;
  try {
    browser = await launch({
      browser: "firefox",
      executablePath,
      timeout: 90_000,
      // Without it, a release build ignores the setting of the settings server.
      env: { ...process.env, MOZ_REMOTE_SETTINGS_DEVTOOLS: "1" },
      extraPrefsFirefox: {
        "network.proxy.type": 1,
        "network.proxy.http": address,
        "network.proxy.http_port": port,
        "network.proxy.ssl": address,
        "network.proxy.ssl_port": port,
        "network.proxy.failover_direct": false,
        "network.proxy.allow_bypass": false,
        "network.dns.disabled": true,
        // Puppeteer turns preconnects off, which would hide a page's use of them.
        "network.http.speculative-parallel-limit": 20,
        "services.settings.server": "data:,#remote-settings-dummy/v1",
        "app.update.disabledForTesting": true,
        "extensions.update.enabled": false,
        "toolkit.telemetry.enabled": false,
        "datareporting.healthreport.uploadEnabled": false,
        "datareporting.policy.dataSubmissionEnabled": false,
      },
    });
    await use(browser);
  } finally {
    await browser?.close();
    proxy.close().closeAllConnections();
  }
}
