// Runs the example scenario three times against the demo shop, and opens its report.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { fileURLToPath } from "node:url";
import { ACCOUNT, COUPON, startShop, TEST_CARD } from "@playhead/shop";
import { variableOf } from "../src/flow/parameters";

const pathOf = (name: string): string => fileURLToPath(new URL(name, import.meta.url));
const params = {
  ...ACCOUNT,
  coupon: COUPON.code,
  cardNumber: TEST_CARD.number,
  cardExpiry: TEST_CARD.expiry,
  cvc: TEST_CARD.cvc,
};
const variables = Object.fromEntries(Object.entries(params).map(([name, value]) => [variableOf(name), value]));

const shop = await startShop({ bannerDelayMs: 700 });
const scenario = [pathOf("checkout.scenario.json"), "--flow", pathOf("checkout.flow.json"), "--url", shop.url];
const flags = process.argv.length > 2 ? process.argv.slice(2) : ["--open"];
const runner = spawn(process.execPath, [pathOf("../bin/playhead-agent.js"), "run", ...scenario, ...flags], {
  // npm moves into the package's folder, and the server's data lies where the user was.
  cwd: process.env.INIT_CWD,
  env: { ...variables, ...process.env },
  stdio: "inherit",
});
await once(runner, "exit");
// The shop's bug is meant to fail the runs, so the example has worked if they came as far as paying.
process.exitCode = shop.state().failedOrders + shop.state().orders.length > 0 ? 0 : 1;
await shop.stop();
