import type { Recording, RecordingEvent, Size } from "@playhead/recording";
import { EventType } from "@rrweb/types";
import { fieldsOf, isObject, numberOf, textOf } from "./json";
import { type Span, clamp, lastUntil } from "./sorted";
import { type WindowId, usedAtMs, windowIdOf } from "./tabs";

export type { Size };

export interface Snapshot {
  seq: number;
  atMs: number;
  size: Size;
}

interface Page {
  atMs: number;
  url: string;
}

export interface BrowserTab {
  windowId: WindowId;
  snapshots: Snapshot[];
  pages: Page[];
  /** The latest that it has stated. */
  size: Size;
  /** It has named a new page, whose snapshot is yet to come. */
  isLoading: boolean;
}

/** The little that the stage needs to know of the whole recording before its first frame. */
export interface Outline {
  /** These two are of all tabs. */
  snapshots: Snapshot[];
  pages: Page[];
  /** In the order in which they first come to the front. */
  tabs: BrowserTab[];
  /** Each time that another tab comes to the front, by loading a page or by being used. */
  turns: { atMs: number; tab: BrowserTab }[];
  /** From leaving a page until the next replay event. */
  absences: Span[];
  hasReplayEvents: boolean;
  cutoffMs: number | undefined;
}

const USUAL_SIZE: Size = { width: 1280, height: 720 };
const LONGEST_SIDE = 10_000;
/** PostHog's events for a change of address without a load. Unlike the activity channel, they name their tab. */
const PAGE_TAGS: unknown[] = ["$pageview", "$url_changed"];

export function sizeOf(value: unknown): Size | undefined {
  const [width, height] = [numberOf(fieldsOf(value).width), numberOf(fieldsOf(value).height)];
  if (!width || !height) return undefined;
  return { width: clamp(Math.round(width), 1, LONGEST_SIDE), height: clamp(Math.round(height), 1, LONGEST_SIDE) };
}

function pageUrl({ type, data }: RecordingEvent): string | undefined {
  if (!isObject(data)) return undefined;
  if (type === "replay") {
    const { href, tag, payload } = fieldsOf(data.data);
    if (data.type === EventType.Meta) return textOf(href);
    return data.type === EventType.Custom && PAGE_TAGS.includes(tag) ? textOf(fieldsOf(payload).href) : undefined;
  }
  const opensPage = type === "activity" && (data.action === "navigation" || data.action === "document-start");
  return opensPage ? textOf(data.url) : undefined;
}

export function outlineOf({ events, environment, durationMs }: Recording): Outline {
  const { viewport, replayStoppedAtMs } = fieldsOf(environment);
  const outline: Outline = {
    snapshots: [],
    pages: [],
    tabs: [],
    turns: [],
    absences: [],
    hasReplayEvents: false,
    cutoffMs: numberOf(replayStoppedAtMs),
  };
  const [size, tabs] = [sizeOf(viewport) ?? USUAL_SIZE, new Map<WindowId, BrowserTab>()];
  const tabOf = (windowId: WindowId): BrowserTab => {
    const tab = tabs.get(windowId) ?? { windowId, snapshots: [], pages: [], size, isLoading: true };
    tabs.set(windowId, tab);
    return tab;
  };
  let absence: Span | undefined;
  for (const event of events) {
    const url = pageUrl(event);
    if (url) addPage(outline, tabOf(windowIdOf(event)), event, url);
    if (!absence && event.type === "activity" && fieldsOf(event.data).action === "document-unload") {
      absence = { fromMs: event.atMs, toMs: durationMs };
      outline.absences.push(absence);
    }
    if (event.type !== "replay") continue;
    if (absence) absence.toMs = event.atMs;
    absence = undefined;
    outline.hasReplayEvents = true;
    addReplayEvent(outline, tabOf(windowIdOf(event)), event);
  }
  outline.tabs = [...new Set(outline.turns.map(({ tab }) => tab))];
  return outline;
}

function addPage(outline: Outline, tab: BrowserTab, { atMs, data }: RecordingEvent, url: string): void {
  // A recorder takes a new snapshot of the same page now and then, also in the background.
  tab.isLoading ||= fieldsOf(data).type === EventType.Meta && url !== tab.pages.at(-1)?.url;
  tab.pages.push({ atMs, url });
  outline.pages.push({ atMs, url });
}

function addReplayEvent({ snapshots, turns }: Outline, tab: BrowserTab, event: RecordingEvent): void {
  const [{ seq, atMs }, { type, data }, front] = [event, fieldsOf(event.data), turns.at(-1)];
  if (type === EventType.Meta) tab.size = sizeOf(data) ?? tab.size;
  const hasLoaded = type === EventType.FullSnapshot && tab.isLoading;
  if (type === EventType.FullSnapshot) {
    const snapshot = { seq, atMs, size: tab.size };
    snapshots.push(snapshot);
    tab.snapshots.push(snapshot);
    tab.isLoading = false;
  }
  if (front?.tab === tab) return;
  if (hasLoaded || (usedAtMs(event) ?? -1) >= (front?.atMs ?? 0)) turns.push({ atMs, tab });
}

export function tabAt({ turns }: Outline, atMs: number): BrowserTab | undefined {
  return lastUntil(turns, atMs)?.tab;
}

export function urlAt(outline: Outline, atMs: number): string | undefined {
  // With one tab, the events of other channels are its own, whether or not they name it.
  const tab = outline.tabs.length > 1 ? tabAt(outline, atMs) : undefined;
  return lastUntil((tab ?? outline).pages, atMs)?.url;
}

/** Whether the first events of a recording are enough to show its replay's first moment. */
export function holdsFirstFrame(opening: Recording): boolean {
  const [first, last] = [outlineOf(opening).snapshots[0], opening.events.at(-1)];
  return first !== undefined && last !== undefined && last.atMs > first.atMs;
}
