import type { Recorder } from "@playhead/client";
import type { ReactNode } from "react";
import { Time } from "../ui";
import { Table } from "../ui/Table";

type Refusal = Recorder["refusals"][number];

const CAUSES: Record<Refusal["cause"], [name: string, remedy: string]> = {
  origin: ["Origin not allowed", "Add the page's origin to the allowed origins, with its scheme and its port."],
  disabled: ["Recording is off", "Turn on “Record visitors” under Settings, Recorder."],
  key: ["Key not valid", "The key is revoked, expired or of another role. Put a new recorder key in the tag."],
  "too-large": ["Segment too large", "Block the page's largest parts with a selector, or leave out network bodies."],
  invalid: ["Segment not valid", "Use the script that this server serves. The reply to the page names the fault."],
  rate: [
    "Over the rate limit",
    "Pages try again. Raise the limits under Settings, Recorder, or record a smaller share.",
  ],
  quota: ["Over the project's quota", "Raise the quota, shorten the retention periods, or record a smaller share."],
  busy: ["Server busy", "Pages try again. If this goes on, run “playhead doctor”, and give the server more room."],
  "session-over": ["Session over its limits", "Nothing to do. The page begins a new session."],
  erased: ["Session erased", "Nothing to do. What an erased session still sends is dropped."],
  "not-kept": [
    "Not part of a replay",
    "PostHog's or Sentry's SDK sent other events too. Keep those with their vendor.",
  ],
};

export function Refusals({ refusals }: { refusals: Refusal[] }): ReactNode {
  if (refusals.length === 0) return <p className="muted recorder-hint">No refusal has been counted.</p>;
  return (
    <Table
      label="Refusals"
      rows={refusals.map((refusal) => ({ ...refusal, id: refusal.cause }))}
      columns={[
        { title: "Cause", cell: ({ cause }) => <span className="badge warning">{CAUSES[cause][0]}</span> },
        { title: "What to do", kind: "wide", cell: ({ cause }) => CAUSES[cause][1] },
        { title: "Times", kind: "number", cell: ({ count }) => count.toLocaleString("en") },
        { title: "Last", cell: ({ lastAt }) => <Time value={lastAt} /> },
      ]}
    />
  );
}
