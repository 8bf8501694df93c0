import "./DropZone.css";
import type { Project } from "@playhead/client";
import { Ban, Upload } from "lucide-react";
import { type ReactNode, useCallback } from "react";
import { FORMATS } from "./formats";
import { useCanImport, useImportQueue } from "./ImportsProvider";
import { useFileDrop } from "./useFileDrop";

/** The whole window. It also catches files that may not be imported, which the browser would open. */
export function DropZone({ project }: { project: Project }): ReactNode {
  const queue = useImportQueue();
  const canImport = useCanImport();
  const add = useCallback((files: File[]) => canImport && queue.add(files, project.id), [canImport, queue, project.id]);
  if (!useFileDrop(add)) return null;
  return canImport ? (
    <div className="drop-zone">
      <Upload />
      <h2>Drop to import into {project.name}</h2>
      <p>{FORMATS}, gzipped or not</p>
    </div>
  ) : (
    <div className="drop-zone refusing">
      <Ban />
      <h2>This key cannot import files</h2>
      <p>That takes the role reviewer or admin.</p>
    </div>
  );
}
