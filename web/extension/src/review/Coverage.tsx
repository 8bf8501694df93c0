import type { Recording } from "@playhead/recording";
import type { ReactNode } from "react";

const NAMES: Record<string, string> = {
  replay: "DOM replay",
  console: "Console",
  network: "Network",
  capture: "Capture",
  navigation: "Other sites",
  debugger: "Debugger",
  annotations: "Comments",
  video: "Video",
  assets: "Images and fonts",
  canvas: "Canvas",
  messages: "Messages",
};
/** These have an entry only if something went wrong. */
const INTERRUPTIONS = ["capture", "navigation", "debugger", "annotations"];

export function Interruptions({ recording }: { recording: Recording }): ReactNode {
  const isCutOff = "replayStoppedAtMs" in (recording.environment as object);
  const news = recording.coverage.filter(
    ({ channel, status }) =>
      INTERRUPTIONS.includes(channel) ||
      (channel === "replay" && isCutOff) ||
      (channel === "video" && status === "unavailable"),
  );
  return (
    news.length > 0 && (
      <ul className="notice plain-list review-interruptions" aria-label="Interruptions">
        {news.map(({ channel, detail }) => (
          <li key={channel}>{detail}</li>
        ))}
      </ul>
    )
  );
}

export function Explanations({ recording: { coverage, privacy } }: { recording: Recording }): ReactNode {
  const masked = [
    "Passwords and credentials",
    privacy.maskInputs && "what was typed",
    privacy.maskText && "the page's text",
  ];
  return (
    <section className="card stack" aria-label="What was captured">
      <h2>What was captured</h2>
      <dl className="review-coverage">
        {coverage.map(({ channel, status, detail }) => (
          <div key={channel}>
            <dt>{NAMES[channel] ?? channel}</dt>
            <dd>
              <span className={status === "complete" ? "badge success" : "badge warning"}>{status}</span> {detail}
            </dd>
          </div>
        ))}
        <div>
          <dt>Masked</dt>
          <dd>{masked.filter(Boolean).join("; ")}. The server removes more before anybody can read it.</dd>
        </div>
      </dl>
    </section>
  );
}
