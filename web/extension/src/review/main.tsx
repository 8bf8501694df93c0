import { type ReactNode, useState } from "react";
import { activeCaptureId, loadCapture, loadDraft, loadPackets, loadStills } from "../storage/captures";
import { mount } from "../ui/mount";
import { useLoaded } from "../ui/hooks";
import { Failure } from "../ui/parts";
import { NO_EDITS } from "../video/edits";
import { evidenceOf } from "./evidence";
import { type Capture, Review } from "./Review";
import { withMaskedComments } from "./words";
import "./review.css";

async function load(): Promise<Capture> {
  const id = new URLSearchParams(location.search).get("id") ?? "";
  if (id === (await activeCaptureId())) throw new Error("This capture is still being recorded. Stop it first.");
  const [stored, packets, stills, draft] = await Promise.all([
    loadCapture(id),
    loadPackets(id),
    loadStills(id),
    loadDraft(id),
  ]);
  if (!stored) throw new Error("This capture is not on this computer. It has been sent or discarded.");
  const { title, destination } = stored.record;
  return {
    title,
    source: await evidenceOf(stored, packets),
    stills: withMaskedComments(stills, stored.events),
    draft: draft ?? { body: "", subjectId: "", tags: "", edits: NO_EDITS, destination },
  };
}

function Page(): ReactNode {
  const { value: capture, error } = useLoaded(load);
  const [ending, setEnding] = useState<{ threadUrl?: string }>();
  if (capture && !ending) return <Review capture={capture} onEnd={setEnding} />;
  return (
    <div className="card stack review-note" role="status">
      <h1>
        {ending ? (ending.threadUrl ? "Sent" : "Discarded") : error ? "Nothing to review" : "Opening the capture…"}
      </h1>
      <Failure>{error}</Failure>
      {ending && <p className="muted">The copy on this computer has been removed.</p>}
      {ending?.threadUrl && (
        <a className="button primary" href={ending.threadUrl} autoFocus>
          Open the thread
        </a>
      )}
    </div>
  );
}

mount(
  <main>
    <Page />
  </main>,
);
