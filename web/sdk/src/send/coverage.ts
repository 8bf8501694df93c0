import type { Coverage as Entry } from "@playhead/recording";

const ALWAYS = {
  replay: "Frames of other origins or in masked regions, canvas, and the values of secret fields are not recorded.",
  console: "Only the top frame's own calls and errors, from when the SDK started.",
  network: "Only the top frame's fetch and XHR, from when the SDK started. No WebSocket or server-sent messages.",
};

/** Each is a channel of its own. The server keeps a channel's latest entry, and the next page must not undo a loss. */
const LOSSES = {
  "replay-storm": "The page changed too fast, so the replay paused.",
  "replay-size": "The page had too many elements for a replay.",
  "replay-frame": "A frame had too many elements for a replay.",
  "replay-failure": "The replay's recorder failed.",
  selectors: "A selector was invalid, so the whole page was masked or blocked.",
  flood: "Events came too fast, and some were left out.",
  queue: "The server was out of reach, and events were left out.",
  refusal: "The server refused a segment.",
  closing: "A page closed with more than it could send.",
  echoes: "Too many values were masked, so their echoes may remain.",
  "before-error": "Only about a minute before the first error was kept.",
};

export class Coverage {
  private readonly details: Record<string, string> = { ...ALWAYS };

  get entries(): Entry[] {
    return Object.entries(this.details).map(([channel, detail]) => ({ channel, status: "partial", detail }));
  }

  /** Gives false, for a caller that tells whether it kept an event. */
  lose(loss: keyof typeof LOSSES): false {
    this.details[loss] = LOSSES[loss];
    return false;
  }
}
