import type { Page } from "../../web/node_modules/playwright-core";
import { FRAMES } from "./page";
import type { Site } from "./site";

/** Starts recording, and gives what ends it. That throws if the work was not recorded. */
export type Recorder = (page: Page, site: Site) => Promise<() => Promise<void>>;

async function addScript(page: Page, src: string): Promise<void> {
  await page.evaluate(`new Promise((onload) => {
    const script = Object.assign(document.createElement("script"), { src: "${src}", onload });
    script.dataset.key = "unused";
    document.head.append(script);
  }).then(() => null)`);
}

const PASSWORD = "Tr0ub4dor&3-kiln";

const nothing: Recorder = async () => async () => {};

const bareRrweb: Recorder = async (page) => {
  await addScript(page, "/rrweb.js");
  await page.evaluate("window.events = []; void rrwebRecord.record({ emit: (event) => events.push(event) })");
  return async () => {
    if ((await page.evaluate<number>("events.length")) < FRAMES) throw new Error("rrweb missed changes");
  };
};

const sdk: Recorder = async (page, site) => {
  await Promise.all([page.waitForResponse(/segments/), addScript(page, "/sdk/v1/playhead.js")]);
  return async () => {
    await page.evaluate("playhead.flush()");
    const segments = site.segments();
    const changes = segments.flatMap(({ events }) => events).filter(({ type }) => type === "replay");
    const hasLoss = segments.some(({ coverage = [] }) => coverage.length > 3);
    if (hasLoss || changes.length < FRAMES) throw new Error("the SDK missed changes");
  };
};

/** From then on, the SDK searches every text for the password. */
const sdkAfterPassword: Recorder = async (page, site) => {
  const end = await sdk(page, site);
  await page.evaluate(`document.querySelector("input").value = "${PASSWORD}"`);
  return async () => {
    await page.evaluate(`document.title = "Echo ${PASSWORD}"`);
    await end();
    const sent = JSON.stringify(site.segments());
    if (!sent.includes("Echo *") || sent.includes(PASSWORD))
      throw new Error("the SDK did not mask the password's echo");
  };
};

export const PEER = "bare rrweb";
export const RECORDERS: Record<string, Recorder> = {
  "no recorder": nothing,
  [PEER]: bareRrweb,
  "the SDK": sdk,
  "the SDK, once a password is filled in": sdkAfterPassword,
};
