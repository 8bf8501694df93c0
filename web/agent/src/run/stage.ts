import { originOf, reasonOf, type Secrets, vouchedBy } from "@playhead/capture";
import { bundleForPage } from "@playhead/capture/bundle";
import { type Capture, startCapture } from "@playhead/capture/playwright";
import type { Coverage, Recording } from "@playhead/recording";
import type { Page, Request } from "playwright-core";
import { Driver } from "../browser/driver";
import { inTime } from "../browser/inPage";
import type { Browser } from "../browser/launch";
import { settling } from "../browser/settle";
import type { Parameters } from "../flow/parameters";
import { Film } from "./film";
import type { Journal } from "./journal";
import { startProfile } from "./profile";
import { NETWORKS, type Recorder, type Scenario } from "./scenario";
import { chooseScreenshots, type Screenshot } from "./screenshots";
import { learnParameters } from "./secrets";
import { stepsSeenIn } from "./seenSteps";
import { type Still, Stills } from "./stills";
import { RunWitness } from "./witness";

const MIB = 1024 * 1024;
/** Those of an import, less room for the run's own events. */
const LIMITS = {
  maxMs: 24 * 3_600_000,
  maxBytes: 200 * MIB,
  maxReplayBytes: 180 * MIB,
  maxAssetBytes: 16 * MIB,
  maxSnapshotBytes: 64 * MIB,
  maxEvents: 800_000,
  maxSnapshotNodes: 5_000_000,
  maxEventNodes: 5_000_000,
};
const VIDEO_MS = 300_000;
const VIDEO_BYTES = 40 * MIB;

export interface Evidence {
  recording: Recording;
  screenshots: Screenshot[];
  /** If it `needsReview`, it may show what the server cannot find in the replay, such as a closed shadow root. */
  video?: { webm: Buffer; startMs: number; durationMs: number; needsReview?: boolean };
}

/** The browser of one run, with all that watches it. */
export class Stage {
  readonly driver: Driver;
  readonly witness: RunWitness;
  private readonly film: Film;
  private readonly gaps: Coverage[] = [];
  private capture: Capture | undefined;
  private stills: Stills | undefined;
  private endProfile: (() => Promise<object[]>) | undefined;

  constructor(
    readonly browser: Browser,
    readonly page: Page,
    private readonly scenario: Scenario,
    private readonly journal: Journal,
    readonly recorders: Recorder[],
  ) {
    const origins = [scenario.url, ...scenario.origins].flatMap((url) => originOf(url) ?? []);
    this.witness = new RunWitness(
      journal,
      origins,
      scenario.masks.join() || undefined,
      recorders.includes("accessibility"),
    );
    this.driver = new Driver(browser.context, this.witness);
    this.film = new Film(scenario.viewport);
  }

  /** A mask that the browser cannot read would hide nothing. */
  async checkMasks(): Promise<void> {
    for (const [index, mask] of this.scenario.masks.entries()) {
      // The parser closes an open bracket by itself, but only at the very end.
      const isValid = await this.page
        .evaluate((css) => document.createElement("i").matches(`${css}, i`), mask)
        .catch(() => false);
      if (!isValid) throw new Error(`masks[${index}]: is not a CSS selector`);
    }
  }

  /** Masks come before the first frame, and recorders before the first request. */
  async prepare(params: Parameters): Promise<void> {
    const {
      browser: { context },
      page,
      scenario,
      journal,
      witness: { masked },
    } = this;
    const masks = await bundleForPage(new URL("../page/masks.ts", import.meta.url));
    await context.addInitScript({ content: `${masks}.maskPixels(${JSON.stringify(masked)})` });
    await context.route(
      (url) => ![scenario.url, ...scenario.origins].some((approved) => originOf(approved) === url.origin),
      (route) =>
        isPageLoad(route.request()) && !this.witness.allows(route.request().url())
          ? route.abort("aborted")
          : route.fallback(),
    );
    context.on("page", this.onPage);

    const [cdp, network] = [await context.newCDPSession(page), NETWORKS[scenario.network]];
    if (network)
      await cdp
        .send("Network.enable")
        .then(() => cdp.send("Network.emulateNetworkConditions", { offline: false, ...network }));
    if (this.recorders.includes("profile")) this.endProfile = await startProfile(cdp);
    const { url, origins } = scenario;
    this.capture = await startCapture(page, { url, origins, masked, limits: LIMITS, startedAt: journal.startedAt });
    learnParameters(this.capture.session.secrets, params);
    await settling(
      page,
      (_, work) => work(),
      () => page.goto(url),
    );
    if (this.recorders.includes("screenshots")) this.stills = new Stills(cdp, this.capture, journal);
    if (this.stills || this.recorders.includes("video")) await this.film.start(page, journal, this.stills?.onChange);
    await this.stills?.start();
  }

  seesShifts(): Promise<boolean> {
    return this.page.evaluate(() => PerformanceObserver.supportedEntryTypes.includes("layout-shift"));
  }

  async noteAccessibility(): Promise<void> {
    if (this.witness.keepsTrees) await this.attempt("accessibility", () => this.witness.lookAt(this.page));
  }

  /** Whatever fails here is named in the coverage, and the rest is kept. `secrets` are what the recording masks. */
  async strike(): Promise<{ evidence: Evidence; secrets: Secrets }> {
    const { capture, journal, recorders } = this;
    if (!capture) throw new Error("the stage was not prepared");
    this.browser.context.off("page", this.onPage);
    const { secrets } = capture.session;
    // Capture does not see what is typed in a frame or in another tab.
    for (const typed of this.driver.secrets) secrets.learn(typed, "password", "typed");
    const taken = await this.stills?.finish();
    const recording = await capture.stop();
    if (this.browser.cdpUrl)
      for (const [atMs, step] of stepsSeenIn(recording)) journal.add({ kind: "step", step }, atMs);
    const endMs = Math.floor(journal.at());
    await inTime(this.page.screencast.stop()).catch(() => {});
    const traceEvents = await this.attempt("profile", async () => this.endProfile?.());
    if (traceEvents) journal.add({ kind: "profile", traceEvents }, 0);

    const vouch = vouchedBy(recording.events);
    const stills = taken?.map((still) => ({ ...still, boxes: vouch(still.boxes) }));
    const screenshots = stills ? this.screenshots(stills, recording, endMs) : [];
    for (const { atMs } of screenshots) journal.add({ kind: "screenshot" }, atMs);
    const video = recorders.includes("video")
      ? await this.attempt("video", () => this.video(endMs, stills))
      : undefined;
    const coverage = [...recording.coverage, ...this.gaps];
    return { evidence: { recording: { ...recording, coverage }, screenshots, video }, secrets };
  }

  private screenshots(stills: Still[], recording: Recording, endMs: number): Screenshot[] {
    const [shiftsAtMs, stepsAtMs, pagesAtMs] = [shiftsIn(recording), this.journal.timesOf("step"), pagesIn(recording)];
    const chosen = chooseScreenshots(this.film.frames, stills, { shiftsAtMs, stepsAtMs, pagesAtMs, endMs });
    return chosen.map(({ atMs, jpeg, boxes }) => ({ atMs, jpeg, boxes }));
  }

  private async video(endMs: number, stills: Still[] = []): Promise<Evidence["video"]> {
    const startMs = this.film.frames[0]?.atMs;
    if (startMs === undefined) throw new Error("the browser drew no frame");
    const durationMs = Math.max(endMs, (this.film.frames.at(-1)?.atMs ?? 0) + 1) - startMs;
    if (durationMs > VIDEO_MS) throw new Error("a video may last five minutes at most");
    const webm = await inTime(this.film.toWebm(this.browser.context, startMs + durationMs), VIDEO_MS);
    if (webm.length > VIDEO_BYTES) throw new Error("a video may have 40 MiB at most");
    const needsReview = stills.length === 0 || stills.some(({ boxes }) => boxes.some((it) => it.digest === undefined));
    return { webm, startMs, durationMs, needsReview };
  }

  private async attempt<T>(channel: string, work: () => Promise<T>): Promise<T | undefined> {
    try {
      return await work();
    } catch (error) {
      this.cover(channel, "unavailable", `It was not recorded: ${reasonOf(error)}`);
      return undefined;
    }
  }

  private cover(channel: string, status: string, detail: string): void {
    if (!this.gaps.some((gap) => gap.channel === channel))
      this.gaps.push({ channel, status, detail: detail.slice(0, 400) });
  }

  private readonly onPage = (): void =>
    this.cover("tabs", "partial", "Another tab was opened. Only its steps are recorded.");
}

/** Of a whole tab. A new tab's first request has no frame yet. */
function isPageLoad(request: Request): boolean {
  try {
    return request.isNavigationRequest() && !request.frame().parentFrame();
  } catch {
    return true;
  }
}

function pagesIn({ events }: Recording): number[] {
  const isStart = (data: unknown): boolean => (data as { action?: string }).action === "document-start";
  return events.filter(({ type, data }) => type === "activity" && isStart(data)).map(({ atMs }) => atMs);
}

/** The largest first. */
function shiftsIn({ events }: Recording): number[] {
  const entries = events.map(({ type, atMs, data }) => ({
    atMs,
    ...(type === "performance" && (data as { entryType: string; value: number })),
  }));
  return entries
    .filter(({ entryType }) => entryType === "layout-shift")
    .sort((one, other) => (other.value ?? 0) - (one.value ?? 0))
    .map(({ atMs }) => atMs);
}
