import type { PageContext } from "./options";
import { describe } from "./target";

/** Faster interactions are left out, as the web-vitals package does. The first one always counts. */
const SLOW_INTERACTION_MS = 40;
const TYPES = ["navigation", "paint", "longtask", "largest-contentful-paint", "layout-shift", "first-input", "event"];

/** The fields of all observed types, of which an entry has some. */
type Entry = PerformanceNavigationTiming &
  PerformanceEventTiming &
  LargestContentfulPaint & {
    interactionId: number;
    value: number;
    hadRecentInput: boolean;
    sources: { node: Node | null; previousRect: DOMRectReadOnly; currentRect: DOMRectReadOnly }[];
  };

/** Gives a function that adds the timings of resources. A page's vitals need its entries from before the start. */
export function recordPerformance(context: PageContext, withEarlier = true): () => void {
  const slowest = new Map<number, number>();
  const isNews = ({ entryType, interactionId, duration, loadEventEnd }: Entry): boolean => {
    if (entryType === "navigation") return loadEventEnd > 0;
    if (entryType !== "event") return true;
    // One press raises several events.
    if (!interactionId || duration <= (slowest.get(interactionId) ?? 0)) return false;
    slowest.set(interactionId, duration);
    return true;
  };
  const take = (entries: PerformanceEntry[]): void =>
    (entries as Entry[]).filter(isNews).forEach((entry) => report(context, entry));

  const observer = new PerformanceObserver((list) => take(list.getEntries()));
  for (const type of TYPES) {
    if (!PerformanceObserver.supportedEntryTypes.includes(type)) continue;
    const options = {
      type,
      buffered: withEarlier && type !== "longtask",
      durationThreshold: SLOW_INTERACTION_MS,
    };
    observer.observe(options);
  }
  context.listen("pagehide", () => take(observer.takeRecords()));
  context.signal.addEventListener("abort", () => {
    take(observer.takeRecords());
    observer.disconnect();
  });
  return () => observer.observe({ type: "resource" });
}

function report(context: PageContext, entry: Entry): void {
  const { send } = context;
  const { name, entryType, startTime } = entry;
  const durationMs = rounded(entry.duration);
  const status = entry.responseStatus || null;
  const timing = { phase: "timing", name, url: null, entryType, durationMs, startTime: rounded(startTime), status };
  if (entryType === "resource") return void send("network", { ...timing, url: name }, startTime);

  const at = entryType === "navigation" ? entry.loadEventEnd : startTime;
  send("performance", { ...timing, ...detailsOf(entry, context) }, at);
  if (entryType !== "navigation") return;
  const milestones = {
    domContentLoadedMs: rounded(entry.domContentLoadedEventEnd),
    loadEventMs: rounded(entry.loadEventEnd),
    responseStartMs: rounded(entry.responseStart),
    responseEndMs: rounded(entry.responseEnd),
    transferSize: entry.transferSize,
  };
  send("performance", { phase: "timing", entryType, name, durationMs, ...milestones }, at);
}

function detailsOf(entry: Entry, context: PageContext): object {
  const elementOf = (node: Node | null): object | null => {
    const element = node instanceof Element ? node : node?.parentElement;
    return element ? describe(element, context) : null;
  };
  switch (entry.entryType) {
    case "largest-contentful-paint":
      return { size: entry.size, element: elementOf(entry.element) };
    case "layout-shift": {
      const sources = entry.sources.map(({ node, previousRect, currentRect }) => ({
        element: elementOf(node),
        previousRect,
        currentRect,
      }));
      return { value: entry.value, hadRecentInput: entry.hadRecentInput, sources };
    }
    case "event":
    case "first-input":
      return {
        interactionId: entry.interactionId ?? 0,
        processingStart: rounded(entry.processingStart),
        processingEnd: rounded(entry.processingEnd),
        element: elementOf(entry.target),
      };
    default:
      return {};
  }
}

const rounded = (ms: number): number => Math.round(ms * 10) / 10;
