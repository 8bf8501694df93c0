import { FULL_SNAPSHOT, type PageContext, recordReplay, type ValueReports } from "@playhead/capture/parts";
import { listen } from "../guard";
import { maskRegionsInMutation, maskRegionsInNode } from "../mask/regions";
import type { Coverage } from "../send/coverage";
import { sliceDeadline, Timer } from "../slices";
import { Allowance } from "./allowance";
import type { Frames } from "./frames";
import { Images } from "./images";
import { holderOfTree, inParts, mutationOf, type RrwebEvent } from "./mutations";
import { sizeOfNode, sizeOfReplay } from "./size";
import { endWalk, walk } from "./walk";

const BYTES_PER_SECOND = 1_000_000;
const BURST_BYTES = 5_000_000;
const SHORTEST_PAUSE_MS = 5000;
const LONGEST_PAUSE_MS = 80_000;
/** A larger page's snapshot would be near the most that the server takes. */
const MOST_ELEMENTS = 25_000;

type Sized = [event: RrwebEvent, size: number];

interface Sink {
  coverage: Coverage;
  hasRoom(): boolean;
  /** Gives false if the event is lost. */
  add(...event: Sized): boolean;
}

/**
 * Runs rrweb. A replay cannot skip a change, so after any loss rrweb is stopped, which also spares the page its cost, and
 * later begins again with a snapshot.
 */
export class Replay {
  private readonly allowance = new Allowance(BYTES_PER_SECOND, BURST_BYTES);
  private readonly timer = new Timer();
  private readonly images: Images;
  private stopper?: AbortController;
  /** A snapshot or a frame's document that is still being read, and the events that follow it. */
  private held?: [Sized, ...Sized[]];
  private pauseMs = 0;
  private startedAt = 0;

  constructor(
    private readonly context: PageContext,
    private readonly values: ValueReports,
    private readonly frames: Frames,
    private readonly sink: Sink,
  ) {
    this.images = new Images({ ...context, listen: frames.listen }, (event) => this.stopper && this.take(event));
    context.signal.addEventListener("abort", () => {
      this.finishSnapshot();
      this.stop();
    });
    // An earlier rrweb has stopped by then.
    this.timer.set(() => this.start());
  }

  takeSnapshot(): void {
    this.restartAfter(0);
  }

  finishSnapshot(): void {
    this.readSnapshot(Infinity);
  }

  /** The pause doubles while the trouble keeps coming back. */
  restartLater(): void {
    if (!this.stopper) return;
    const isRecurring = performance.now() - this.startedAt < LONGEST_PAUSE_MS;
    this.pauseMs = Math.min(Math.max(isRecurring ? 2 * this.pauseMs : 0, SHORTEST_PAUSE_MS), LONGEST_PAUSE_MS);
    this.restartAfter(this.pauseMs);
  }

  private restartAfter(ms: number): void {
    if (!this.stopper) return;
    this.stop();
    this.timer.set(() => this.start(), ms);
  }

  private start(): void {
    const isTooLarge = document.getElementsByTagName("*").length > MOST_ELEMENTS;
    if (isTooLarge) this.sink.coverage.lose("replay-size");
    if (isTooLarge || !this.sink.hasRoom()) return this.timer.set(() => this.start(), SHORTEST_PAUSE_MS);
    const { signal } = (this.stopper = new AbortController());
    this.startedAt = performance.now();
    this.frames.start(signal);
    const send: PageContext["send"] = (type, data) =>
      type === "replay" ? this.take(data as RrwebEvent) : this.context.send(type, data);
    recordReplay(
      { ...this.context, signal, send, listen: (name, listener) => listen(name, listener, signal) },
      this.values,
    );
  }

  private stop(): void {
    this.timer.clear();
    this.stopper?.abort();
    this.stopper = this.held = undefined;
    endWalk();
  }

  private take(event: RrwebEvent): boolean {
    if (this.frames.isAnyHidden) {
      this.takeSnapshot();
      return false;
    }
    if (event.type === FULL_SNAPSHOT) this.images.reportAgain();
    if (holderOfTree(event)) {
      if (this.held) this.held.push([event, 0]);
      else this.held = [[event, 0]];
      this.readSnapshotSoon();
      return true;
    }
    maskRegionsInMutation(event, this.context);
    const mutation = mutationOf(event);
    mutation?.adds.forEach(({ node }) => this.images.watch(node));
    mutation?.attributes.forEach((change) => this.images.watch(change));
    this.frames.sweep();
    const parts = inParts(event).map((part): Sized => [part, sizeOfReplay(part)]);
    if (this.allowance.spend(parts.reduce((sum, [, size]) => sum + size, 0))) return this.pass(parts);
    this.sink.coverage.lose("replay-storm");
    // However short, a replay shows what the page was.
    this.finishSnapshot();
    this.restartLater();
    return false;
  }

  private pass(events: Sized[]): boolean {
    const isKept = Boolean(this.held?.push(...events)) || events.every((event) => this.sink.add(...event));
    if (!isKept) this.restartLater();
    return isKept;
  }

  private readSnapshotSoon(): void {
    this.timer.set(() => this.readSnapshot(sliceDeadline()));
  }

  private readSnapshot(deadline: number): void {
    const { held } = this;
    if (!held) return;
    try {
      const isComplete = walk(deadline, (node) => {
        maskRegionsInNode(node, this.context);
        this.images.watch(node);
        held[0][1] += sizeOfNode(node);
      });
      if (!isComplete) return this.readSnapshotSoon();
      this.held = undefined;
      this.values.flush();
      // A frame that keeps loading is a storm too.
      if (held[0][0].type !== FULL_SNAPSHOT) this.allowance.spend(held[0][1]);
      this.pass(held);
    } catch {
      this.sink.coverage.lose("replay-failure");
      this.restartLater();
    }
  }
}
