// What the extension's parts say to each other. None of it goes through a page's `postMessage`.

import type { Size } from "@playhead/recording";
import { messageOf } from "./errors";

export interface Place {
  /** From 0 to 1, across the viewport. */
  x: number;
  y: number;
}

export interface Anchor {
  tagName: string;
  screenshotPoint: Place;
  viewport: Size;
}

export interface Counts {
  actions: number;
  messages: number;
  requests: number;
  failures: number;
  comments: number;
}

export interface Status {
  phase: "recording" | "paused" | "away";
  video: "on" | "stopped" | undefined;
  elapsedMs: number;
  maxMs: number;
  counts: Counts;
  problems: string[];
}

/** The worker takes these from the content script in the recorded tab. */
export interface FromPage {
  /** `from` counts a document's messages. Gives how many are stored, or null once the capture is over. */
  events(batch: { from: number; messages: string[] }): Promise<number | null>;
  painted(): Promise<void>;
  openComment(anchor: Anchor): Promise<void>;
  dismissComment(): Promise<void>;
}

/** The worker takes these from the extension's own pages. */
export interface FromExtension {
  start(choice: { tabId: number; withVideo: boolean }): Promise<void>;
  status(): Promise<Status | null>;
  pause(): Promise<void>;
  resume(): Promise<void>;
  stop(): Promise<void>;
  moveDock(): Promise<void>;
  readComment(): Promise<{ imageUrl: string; point: Place }>;
  saveComment(body: string): Promise<void>;
  cancelComment(): Promise<void>;
  filmFailed(reason: string): Promise<void>;
}

export type RecorderCommand = "takeSnapshot" | "useFallback" | "stop";
export type BoxStep = "begin" | "end";

export interface ToPage {
  /** Settles once the change is on the screen. */
  show(overlay: "dock" | "editor" | "nothing"): Promise<void>;
  placeDock(corner: number): void;
  /** Settles once all that was recorded until then is stored. */
  command(command: RecorderCommand | "flush"): Promise<void>;
  /** A screenshot is taken between the two steps. The last gives its boxes, unchecked. */
  watchBoxes(step: BoxStep): Promise<unknown>;
}

export interface ToFilm {
  openFilm(stream: { streamId: string; size: Size }): Promise<void>;
  runFilm(state: { captureId: string; isOn: boolean }): void;
  closeFilm(): Promise<void>;
}

export interface Message {
  name: string;
  input?: unknown;
}

type Reply = { value: unknown } | { error: string };
type Sender = chrome.runtime.MessageSender;

export type Client<Api> = {
  [Name in keyof Api]: Api[Name] extends (...input: infer Input) => infer Output
    ? (...input: Input) => Promise<Awaited<Output>>
    : never;
};

export function clientOf<Api>(send: (message: Message) => Promise<Reply | undefined>): Client<Api> {
  const call = async (name: string, input: unknown): Promise<unknown> => {
    const reply = await send({ name, input });
    if (!reply) throw new Error(`nothing answered ${name}`);
    if ("error" in reply) throw new Error(reply.error);
    return reply.value;
  };
  return new Proxy({}, { get: (_, name: string) => (input: unknown) => call(name, input) }) as Client<Api>;
}

export function workerClient<Api>(): Client<Api> {
  return clientOf<Api>((message) => chrome.runtime.sendMessage(message));
}

export function isFromExtension(sender: Sender): boolean {
  return sender.url?.startsWith(chrome.runtime.getURL("")) === true;
}

/** A name that the sender's handlers lack is left to other listeners. Gives a function that stops answering. */
export function answer(handlersFor: (sender: Sender) => object | undefined): () => void {
  const listener = ({ name, input }: Message, sender: Sender, reply: (reply: Reply) => void): boolean => {
    const handlers = handlersFor(sender);
    if (!handlers || !Object.hasOwn(handlers, name)) return false;
    (async () => Reflect.get(handlers, name)(input))().then(
      (value) => reply({ value }),
      (error) => reply({ error: messageOf(error) }),
    );
    return true;
  };
  chrome.runtime.onMessage.addListener(listener);
  return () => chrome.runtime.onMessage.removeListener(listener);
}
