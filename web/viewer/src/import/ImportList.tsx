import "./ImportList.css";
import { X } from "lucide-react";
import { type ReactNode, useSyncExternalStore } from "react";
import { Link } from "wouter";
import { useCan } from "../api";
import { RecordingState } from "../lists/RecordingState";
import { counted } from "../ui";
import { type Import, isInPipeline, isUnsent } from "./ImportQueue";
import { useImportQueue } from "./ImportsProvider";

function isFinished(item: Import): boolean {
  return item.stage.name === "stored" ? !isInPipeline(item.stage.recording) : !isUnsent(item);
}

export function ImportList(): ReactNode {
  const queue = useImportQueue();
  const imports = useSyncExternalStore(queue.watch, queue.imports);
  if (imports.length === 0) return null;
  const finished = imports.filter(isFinished);
  const ready = imports.flatMap(({ stage }) =>
    stage.name === "stored" && stage.recording.state === "indexed" ? stage : [],
  );
  const repeated = ready.filter(({ isAlreadyHere }) => isAlreadyHere).length;
  const failed = finished.length - ready.length;
  return (
    <section className="import-list card" aria-label="Imports">
      <div className="import-list-head row spread">
        <strong role="status">
          Imported {ready.length - repeated} of {counted(imports.length, "file")}
          {repeated > 0 && `, ${repeated} already here`}
          {failed > 0 && `, ${failed} failed`}
        </strong>
        {finished.length > 0 && (
          <button type="button" className="button quiet" onClick={() => queue.remove(finished)}>
            Clear finished
          </button>
        )}
      </div>
      <ul>
        {imports.map((item) => (
          <li key={item.id}>
            <span className="import-list-name" title={item.file.name}>
              {item.file.name}
            </span>
            <span className="row">
              <Progress item={item} />
            </span>
            <button
              type="button"
              className="button quiet"
              aria-label={`${isUnsent(item) ? "Cancel" : "Dismiss"} ${item.file.name}`}
              onClick={() => queue.remove([item])}
            >
              <X />
            </button>
          </li>
        ))}
      </ul>
    </section>
  );
}

function Progress({ item }: { item: Import }): ReactNode {
  const queue = useImportQueue();
  const can = useCan();
  const { stage, file } = item;
  switch (stage.name) {
    case "waiting":
      return <span className="muted">Waiting</span>;
    case "uploading":
      return (
        <>
          <progress value={stage.sent} aria-label={`Upload of ${file.name}`} />
          <span className="muted">{stage.sent < 1 ? `Uploading, ${Math.floor(stage.sent * 100)}%` : "Storing"}</span>
        </>
      );
    case "failed":
      return (
        <>
          <span className="badge danger">Failed</span>
          <span className="import-list-reason">{stage.reason}</span>
          <button type="button" className="button quiet" onClick={() => queue.retry(item)}>
            Try again
          </button>
        </>
      );
    case "erased":
      return (
        <>
          <span className="badge warning">Not imported</span>
          <span className="import-list-reason">
            An earlier import of this file was deleted, perhaps at a person's request. Importing it again stores it as a
            new recording.
          </span>
          <button type="button" className="button quiet" onClick={() => queue.importAgain(item)}>
            Import again
          </button>
        </>
      );
    case "stored":
      return (
        <>
          {stage.isAlreadyHere && <span className="badge">Already here</span>}
          <RecordingState recording={stage.recording} />
          <span className="muted">{counted(stage.recording.eventCount, "event")}</span>
          {stage.recording.state === "indexed" && (can("recordings.get") || can("recordings.export")) && (
            <Link href={`/recordings/${stage.recording.id}`}>Open recording</Link>
          )}
        </>
      );
  }
}
