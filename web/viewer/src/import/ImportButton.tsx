import "./ImportButton.css";
import { Upload } from "lucide-react";
import { type ReactNode, useCallback, useEffect, useRef, useState } from "react";
import { type Project, useCan } from "../api";
import { useImportQueue } from "./ImportsProvider";

export function useCanImport(): boolean {
  const can = useCan();
  return (can("recordings.import") || can("recordings.upload")) && can("threads.create");
}

/** Tells whether files are being dragged over the window. */
function useFileDrop(onDrop: (files: File[]) => void): boolean {
  // Each element that the pointer crosses is entered before the last is left.
  const [depth, setDepth] = useState(0);
  useEffect(() => {
    const ended = new AbortController();
    const on = (type: "dragenter" | "dragover" | "dragleave" | "drop", then?: (files: FileList) => void): void => {
      const listener = (event: DragEvent): void => {
        if (!event.dataTransfer?.types.includes("Files")) return;
        event.preventDefault();
        then?.(event.dataTransfer.files);
      };
      addEventListener(type, listener, { signal: ended.signal });
    };
    on("dragenter", () => setDepth((depth) => depth + 1));
    on("dragleave", () => setDepth((depth) => Math.max(depth - 1, 0)));
    on("dragover");
    on("drop", (files) => {
      setDepth(0);
      onDrop([...files]);
    });
    return () => ended.abort();
  }, [onDrop]);
  return depth > 0;
}

/** While it is shown, files can also be dropped anywhere on the page. */
export function ImportButton({ project }: { project: Project }): ReactNode {
  const queue = useImportQueue();
  const picker = useRef<HTMLInputElement>(null);
  const add = useCallback((files: File[]) => queue.add(files, project.id), [queue, project.id]);
  const isDragging = useFileDrop(add);
  return (
    <>
      <button type="button" className="button primary" onClick={() => picker.current?.click()}>
        <Upload />
        Import files
      </button>
      <input
        ref={picker}
        type="file"
        multiple
        hidden
        onChange={({ target }) => {
          add([...(target.files ?? [])]);
          target.value = "";
        }}
      />
      {isDragging && (
        <div className="import-drop">
          <Upload />
          <h2>Drop to import into {project.name}</h2>
          <p>rrweb, HAR or Recording files, gzipped or not</p>
        </div>
      )}
    </>
  );
}
