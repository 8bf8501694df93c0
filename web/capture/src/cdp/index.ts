import type { Session } from "../session/session";
import { type AssetOptions, AssetReader } from "./assets";
import { MAX_INLINE_BODY_BYTES } from "./bodies";
import { Debugger, type DebuggerConnection } from "./connection";
import { watchConsole } from "./console";
import { watchTopFrame } from "./loading";
import { watchNetwork } from "./network";

export type { DebuggerConnection };

export interface DebuggerWatch {
  /** Waits for the bodies and assets that are being read. */
  settled(): Promise<void>;
  /** The host calls this if the debugger is detached before the end. */
  lost(reason: string): void;
}

/** Adds a tab's console, network and loading events, and its assets, to the session. If it rejects, nothing is added. */
export async function watchDebugger(
  connection: DebuggerConnection,
  session: Session,
  options: AssetOptions = {},
): Promise<DebuggerWatch> {
  const cdp = new Debugger(connection, session);
  await Promise.all([
    cdp.send("Page.enable"),
    cdp.send("Page.setLifecycleEventsEnabled", { enabled: true }),
    cdp.send("Runtime.enable"),
    cdp.send("Log.enable"),
    cdp.send("Network.enable", { maxPostDataSize: MAX_INLINE_BODY_BYTES }),
  ]);
  const { frameTree } = await cdp.send("Page.getFrameTree");

  // Enabling repeats what was logged before the start, so listening begins only now.
  const top = watchTopFrame(cdp, session, frameTree.frame);
  watchConsole(cdp, session, top);
  watchNetwork(cdp, session, top);
  const assets = new AssetReader(cdp, session, options);
  await assets.start();

  const bodies = session.state.privacy.networkBodies
    ? "Only small JSON, text and form bodies, and small text messages, are kept."
    : "Bodies are off, and so are the messages of WebSockets and event streams.";
  const { gaps, coverage } = session.state;
  const hasMissed = gaps.length > 0 || coverage.some(({ channel }) => channel === "debugger");
  if (hasMissed) session.cover("console", "partial", "Part of the recording has no messages from the debugger.");
  else session.cover("console", "complete", "From the start of the recording, without workers and cross-site frames.");
  session.cover("network", "partial", `Without workers and cross-site frames. ${bodies}`);
  return {
    settled: () => cdp.settled().then(() => assets.settled()),
    lost(reason) {
      for (const channel of ["debugger", "console", "network", "assets"] as const) {
        session.cover(channel, "partial", `The debugger was detached before the end: ${reason}.`);
      }
    },
  };
}
