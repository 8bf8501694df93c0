import type { Recording } from "@playhead/recording";
import { describe, expect, test, vi } from "vitest";
import { attentionOf } from "../src/model/session/attention";
import { type ListedRecording, planOf, type SessionListing } from "../src/model/session/plan";
import { type SessionReader, SessionViewing } from "../src/model/session/viewing";
import { pictureParts, spanCovered, windowAround } from "../src/model/session/window";
import type { SessionMoment } from "../src/model/moment";
import { activity, logged, network, present, recordingOf, replay } from "./events";

const START_MS = Date.UTC(2026, 2, 2, 9);
const MINUTE = 60_000;

/** The id is the tab's letter, and the number of the recording's one segment. */
function listed(id: string, fromMs: number, durationMs: number, fields: Partial<ListedRecording> = {}) {
  const index = Number(id.slice(1));
  return {
    id,
    tabId: id.slice(0, 1),
    state: "indexed",
    isReadable: true,
    startedAt: new Date(START_MS + fromMs).toJSON(),
    durationMs,
    url: `https://shop.example/${id}`,
    eventCount: 100,
    firstIndex: index,
    lastIndex: index,
    hasPage: true,
    ...fields,
  };
}

function listingOf(recordings: ListedRecording[], fields: Partial<SessionListing> = {}): SessionListing {
  return { isRunning: false, tabs: [], recordings, ...fields };
}

function evenly(count: number, eachMs: number, fields: Partial<ListedRecording> = {}): ListedRecording[] {
  return Array.from({ length: count }, (_, index) => listed(`a${index}`, index * eachMs, eachMs - 1, fields));
}

const idsOf = (parts: { id: string }[]): string[] => parts.map(({ id }) => id);
const page = (carried?: true) => [
  replay(0, { type: 4, data: { href: "/" }, carried }),
  replay(0, { type: 2, data: {}, carried }),
];
const click = (atMs: number) => activity(atMs, { action: "click" });
const settled = () => new Promise((resolve) => setTimeout(resolve));

type Events = Parameters<typeof recordingOf>[0];

async function watch(listing: SessionListing, events: Record<string, Events> = {}, initial?: SessionMoment) {
  const asked: string[] = [];
  const read = async (id: string): Promise<{ recording: Recording }> => {
    asked.push(id);
    return { recording: recordingOf(events[id] ?? [...page(true), logged(10, "log", id)]) };
  };
  const viewing = new SessionViewing(listing, { read }, initial);
  viewing.start();
  await settled();
  const beforeFirstFrame = [...asked];
  viewing.widen();
  await settled();
  return { viewing, beforeFirstFrame, held: () => [...viewing.shelf.held.keys()].sort() };
}

describe("the plan", () => {
  test("numbers tabs as they were opened, on a clock that starts with the first", () => {
    const plan = planOf(listingOf([listed("a0", 7000, 1000), listed("b0", 5000, 9000)]));
    expect(plan.durationMs).toBe(9000);
    expect(plan.lanes).toMatchObject([
      { tabId: "b", name: "Tab 1", parts: [{ fromMs: 0 }] },
      { tabId: "a", name: "Tab 2", parts: [{ fromMs: 2000, toMs: 3000 }] },
    ]);
  });

  test.each([
    [0, 0, "1 segment of Tab 1 never arrived, before 0:00.0."],
    [2, 3, "2 segments of Tab 1 never arrived, between 0:05.0 and 0:20.0."],
    [5, 5, "1 segment of Tab 1 never arrived, somewhere between 0:20.0 and 0:30.0."],
    [7, 7, "1 segment of Tab 1 never arrived, after 0:30.0."],
  ])("says when segments %i to %i are missing", (fromIndex, toIndex, detail) => {
    const recordings = [listed("a1", 0, 5000), listed("a4", 20_000, 10_000, { lastIndex: 6 })];
    const plan = planOf(listingOf(recordings, { tabs: [{ tabId: "a", gaps: [{ fromIndex, toIndex }] }] }));
    expect(plan.lanes[0]?.gaps).toMatchObject([{ detail }]);
  });
});

describe("the window", () => {
  const around = (recordings: ListedRecording[], atMs: number): string[] => {
    const plan = planOf(listingOf(recordings));
    return idsOf(windowAround(plan, atMs, pictureParts(present(plan.lanes[0]), atMs)));
  };

  test("has the playhead's recording, then the next, then the nearest", () => {
    expect(around(evenly(24, 5 * MINUTE), 61 * MINUTE)).toEqual(["a12", "a13", "a11"]);
  });

  test("is bounded in recordings and in events", () => {
    expect(around(evenly(5000, 8000), 60 * MINUTE)).toHaveLength(12);
    expect(around(evenly(50, MINUTE, { eventCount: 45_000 }), 10 * MINUTE)).toEqual(["a10", "a11"]);
  });

  test("has the next recording, however long the wait for it", () => {
    expect(around([listed("a0", 0, 1000), listed("a1", 25 * MINUTE, 1000)], 0)).toEqual(["a0", "a1"]);
  });

  test("a late segment is played on the snapshot before it", () => {
    const late = listed("a1", 3000, 1000, { hasPage: false });
    const lane = present(planOf(listingOf([listed("a0", 0, 9000), late, listed("a2", 9500, 1000)])).lanes[0]);
    expect([0, 5000, 9500].map((atMs) => idsOf(pictureParts(lane, atMs)))).toEqual([["a0"], ["a0", "a1"], ["a2"]]);
  });

  test("covers no time in which another tab's recording is lacking", () => {
    const plan = planOf(listingOf([listed("a0", 0, 9000), listed("b0", 2000, 1000), listed("b1", 7000, 1000)]));
    expect(spanCovered(plan, new Set(["a0"]), 5000)).toEqual({ fromMs: 3000, toMs: 7000 });
    expect(spanCovered(plan, new Set(["a0"]), 2500)).toBeUndefined();
  });
});

describe("attention", () => {
  test("a carried snapshot is neither a use nor an action", () => {
    expect(attentionOf(recordingOf(page(true)).events)).toMatchObject({ uses: [], stirs: [] });
    expect(attentionOf(recordingOf(page()).events)).toMatchObject({ uses: [0], stirs: [0] });
  });

  test("a hidden tab is not used by a script's scrolling", () => {
    const shown = (atMs: number, state: string) => activity(atMs, { action: "visibility", state });
    const scrolled = replay(2000, { type: 3, data: { source: 3 } });
    expect(attentionOf(recordingOf([shown(1000, "hidden"), scrolled, shown(3000, "visible")]).events).uses).toEqual([
      3000,
    ]);
  });
});

describe("watching", () => {
  test("reads one recording for the first frame, and lets go of those that the playhead has left", async () => {
    const { viewing, beforeFirstFrame, held } = await watch(listingOf(evenly(24, 5 * MINUTE)), {}, { atMs: 1e9 });
    expect(beforeFirstFrame).toEqual(["a23"]);
    viewing.clock.seek(11 * MINUTE);
    expect(viewing.reelAt(11 * MINUTE)).toBe("unread");
    await settled();
    expect(held()).toEqual(["a1", "a2", "a3"]);
    expect(viewing.recording.events.map(({ atMs }) => atMs)).toEqual([5, 10, 15].map((it) => it * MINUTE + 10));
  });

  test("a tab that only changes in the background does not come to the front, unless it is pinned", async () => {
    const listing = listingOf([listed("a0", 0, 500), listed("b0", 1000, 9000), listed("a1", 4000, 5000)]);
    const events = { a0: page(), b0: [...page(), click(1000)], a1: [...page(true), click(4000)] };
    const { viewing } = await watch(listing, events, { atMs: 5000 });
    const shown = () => [0, 5000, 8000].map((atMs) => viewing.laneAt(atMs)?.tabId).join("");
    expect(shown()).toBe("aba");
    viewing.pin("b");
    expect(shown()).toBe("bbb");
    expect(viewing.replayBlanks().at(0)?.title).toBe("This tab is not open yet");
  });

  test("time is idle between recordings, and within one only once it has been read", async () => {
    const listing = listingOf([listed("a0", 0, MINUTE), listed("a1", 10 * MINUTE, 1000), listed("a2", 6e6, MINUTE)]);
    const { viewing } = await watch(listing, { a0: page(), a1: [...page(true), click(1000)] });
    expect(viewing.idle).toEqual([
      { fromMs: 2000, toMs: 10 * MINUTE },
      { fromMs: 10 * MINUTE + 3000, toMs: 6e6 - 1000 },
    ]);
  });

  test("a gap is not passed off as idle time", async () => {
    const tabs = [{ tabId: "a", gaps: [{ fromIndex: 1, toIndex: 1 }] }];
    const { viewing } = await watch(listingOf([listed("a0", 0, 1000), listed("a2", MINUTE, 1000)], { tabs }));
    expect(viewing.idle).toEqual([]);
  });

  test("the page stays through any number of recordings in which a tab only polls", async () => {
    const recordings = evenly(100, 8000).map((it, index) => ({ ...it, hasPage: index % 99 === 0 }));
    const polls = Object.fromEntries(recordings.slice(1, 99).map(({ id }) => [id, [logged(0, "log", "polled")]]));
    const { viewing, held } = await watch(listingOf(recordings), polls, { atMs: 98 * 8000 });
    expect(viewing.reelAt(98 * 8000)).toMatchObject({ key: "a0@0" });
    expect(viewing.reelAt(99 * 8000)).toMatchObject({ follows: "a0@0" });
    expect(held()).toHaveLength(12);
  });

  test("a session opens at its first snapshot, and a page stays until the next has one", async () => {
    const loading = [activity(0, { action: "document-start" }), ...page().map((it) => ({ ...it, atMs: 200 }))];
    const { viewing } = await watch(listingOf(evenly(2, 1000)), { a0: loading, a1: loading });
    expect(viewing.clock.state.atMs).toBe(200);
    expect([1199, 1200].map((atMs) => viewing.reelAt(atMs))).toMatchObject([{ key: "a0@0" }, { key: "a1@1000" }]);
  });

  test("a linked event opens, and stays open as recordings come and go before it", async () => {
    const initial = { recordingId: "a2", seq: 2 };
    const { viewing } = await watch(listingOf(evenly(24, 5 * MINUTE)), {}, initial);
    expect(viewing.lasting(viewing.moment())).toEqual({ ...initial, atMs: 10 * MINUTE + 10 });
    viewing.clock.seek(16 * MINUTE);
    await settled();
    const open = viewing.recording.events[present(viewing.state.selection).seq];
    expect(open).toMatchObject({ seq: 0, data: { args: ["a2"] } });
  });

  test("two tabs' requests of one id stay apart", async () => {
    const request = (status: number) => [
      network(0, { requestId: 1, phase: "request" }),
      network(500, { requestId: 1, phase: "response", status }),
    ];
    const listing = listingOf([listed("a0", 0, 500), listed("b0", 100, 500)]);
    const { viewing } = await watch(listing, { a0: request(500), b0: request(200) });
    expect(viewing.feed?.timeline.failures).toMatchObject([{ entry: { atMs: 0 } }]);
  });

  test("a recording that is being redacted again is let go, and said to be so", async () => {
    const { viewing, held } = await watch(listingOf(evenly(2, 1000)));
    viewing.relist(listingOf([listed("a0", 0, 999, { isReadable: false }), listed("a1", 1000, 999)]));
    expect(held()).toEqual(["a1"]);
    expect(viewing.recording.events).toMatchObject([{ data: { args: ["a1"] } }]);
    expect(viewing.replayBlanks().at(0)?.title).toBe("This part is not ready");
  });

  test("a failed read is said, and tried again", async () => {
    vi.useFakeTimers();
    const read = vi.fn<SessionReader["read"]>().mockResolvedValue({ recording: recordingOf(page()) });
    read.mockRejectedValueOnce(new Error("The server is busy."));
    const viewing = new SessionViewing(listingOf(evenly(1, 1000)), { read });
    viewing.start();
    await vi.advanceTimersByTimeAsync(0);
    expect(viewing.replayBlanks().at(0)?.detail).toBe("The server is busy.");
    await vi.runAllTimersAsync();
    vi.useRealTimers();
    expect(viewing.replayBlanks().at(0)).toBeUndefined();
  });

  test("the playhead waits at the end of a running session, keeps up with it, and stops when it ends", async () => {
    const recordings = [listed("a0", 0, 1000), listed("a1", 10 * MINUTE, 1000)];
    const { viewing } = await watch(listingOf(recordings.slice(0, 1), { isRunning: true }));
    viewing.clock.goLive();
    viewing.clock.tick(100);
    expect(viewing.clock.state).toMatchObject({ atMs: 1000, playing: true });
    viewing.relist(listingOf(recordings));
    expect(viewing.clock.state.atMs).toBe(10 * MINUTE);
    viewing.clock.tick(MINUTE);
    expect(viewing.clock.state.playing).toBe(false);
  });

  test("the playhead keeps its place when an earlier recording comes late", async () => {
    const { viewing } = await watch(listingOf([listed("a1", 5000, 2000)]), {}, { atMs: 1000 });
    viewing.relist(listingOf([listed("a0", 0, 2000), listed("a1", 5000, 2000)]));
    expect(viewing.clock.state.atMs).toBe(6000);
  });
});
