import { originOf } from "@playhead/capture";
import type { Size } from "@playhead/recording";
import { explain } from "../errors";
import { isSetUp, loadSettings, parseRedirects, redirectsOf } from "../settings";
import { frameSizeFor } from "../video/format";
import { ActiveCapture } from "./capture";
import { attachDebugger, detachDebugger } from "./debugger";
import { closeFilm, openFilm } from "./film";

/** Chrome slides in its bar about the debugger, which makes the page shorter. */
const BAR_SLIDES_MS = 400;

interface View {
  url: string;
  title: string;
  viewport: Size;
  pixelRatio: number;
}

async function viewOf(tabId: number): Promise<View> {
  const func = (): View => ({
    url: location.href,
    title: document.title,
    viewport: { width: innerWidth, height: innerHeight },
    pixelRatio: devicePixelRatio,
  });
  const [injection] = await chrome.scripting
    .executeScript({ target: { tabId }, func, injectImmediately: true })
    .catch(explain("Chrome protects this page from extensions"));
  if (!injection?.result || !originOf(injection.result.url)) {
    throw new Error("Only pages at an http or https address can be recorded.");
  }
  return injection.result;
}

/** If it fails, nothing is left attached. */
export async function startCapture(tabId: number, withVideo: boolean): Promise<ActiveCapture> {
  const [{ settings }, { url, title }] = await Promise.all([loadSettings(), viewOf(tabId)]);
  if (!isSetUp(settings)) throw new Error("Choose a server, a key and a project in the options first.");
  const { server, project, maskText, maskInputs, networkBodies, canvas, personalImages } = settings;
  const site = new URL(url).origin;
  const origins = parseRedirects(site, redirectsOf(settings, site));

  const refusal = await attachDebugger(tabId);
  try {
    if (withVideo && !refusal) await new Promise((resolve) => setTimeout(resolve, BAR_SLIDES_MS));
    const { viewport, pixelRatio } = await viewOf(tabId);
    const video = withVideo ? frameSizeFor(viewport, pixelRatio) : undefined;
    if (video) await openFilm(tabId, video).catch(explain("The tab's video did not start"));

    const environment = { source: "chrome-extension", userAgent: navigator.userAgent, viewport };
    const privacy = { maskText, maskInputs, networkBodies };
    const options = { url, origins, privacy, pictures: { canvas, personalImages }, environment };
    return await ActiveCapture.begin(tabId, { title, destination: { server, project }, video }, options, refusal);
  } catch (error) {
    await Promise.all([detachDebugger(tabId), closeFilm()]);
    throw error;
  }
}
