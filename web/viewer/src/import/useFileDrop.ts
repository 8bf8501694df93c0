import { useEffect, useState } from "react";

/** Tells whether files are being dragged over the window. */
export function useFileDrop(onDrop: (files: File[]) => void): boolean {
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
