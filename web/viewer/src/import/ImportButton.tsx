import type { Project } from "@playhead/client";
import { Upload } from "lucide-react";
import { type ReactNode, useRef } from "react";
import { useImportQueue } from "./ImportsProvider";

export function ImportButton({ project }: { project: Project }): ReactNode {
  const queue = useImportQueue();
  const picker = useRef<HTMLInputElement>(null);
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
          queue.add([...(target.files ?? [])], project.id);
          target.value = "";
        }}
      />
    </>
  );
}
