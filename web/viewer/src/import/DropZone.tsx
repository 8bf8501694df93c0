import "./DropZone.css";
import { Ban, Upload } from "lucide-react";
import { type ReactNode, useCallback } from "react";
import { useLocation } from "wouter";
import { useCan } from "../api";
import { useProjects } from "../shell/projects";
import { importSectionFor } from "../shell/sections";
import { FORMATS } from "./formats";
import { useImportQueue } from "./ImportsProvider";
import { useFileDrop } from "./useFileDrop";

/** The whole window, on every page. It also catches files that may not be imported, which the browser would open. */
export function DropZone(): ReactNode {
  const queue = useImportQueue();
  const { chosen } = useProjects();
  const listPath = importSectionFor(useCan())?.path;
  const project = listPath ? chosen : undefined;
  const [, navigate] = useLocation();
  const add = useCallback(
    (files: File[]) => {
      if (!project || !listPath) return;
      queue.add(files, project.id);
      if (!queue.isShown()) navigate(listPath);
    },
    [queue, project, navigate, listPath],
  );
  if (!useFileDrop(add)) return null;
  return project ? (
    <div className="drop-zone">
      <Upload />
      <h2>Drop to import into {project.name}</h2>
      <p>{FORMATS}, gzipped or not</p>
    </div>
  ) : (
    <div className="drop-zone refusing">
      <Ban />
      <h2>This key cannot import files</h2>
      <p>That takes a sign-in with the role uploader, reviewer or admin.</p>
    </div>
  );
}
