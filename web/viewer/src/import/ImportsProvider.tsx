import { createContext, type ReactNode, use, useEffect, useState } from "react";
import { useCan } from "../api";
import { importSectionFor } from "../shell/sections";
import { ImportQueue, isUnsent } from "./ImportQueue";

const QueueContext = createContext(new ImportQueue());

export function useImportQueue(): ImportQueue {
  return use(QueueContext);
}

export function useCanImport(): boolean {
  return importSectionFor(useCan()) !== undefined;
}

/** Imports go on while other pages are open, and end with the session. */
export function ImportsProvider({ children }: { children: ReactNode }): ReactNode {
  const [queue] = useState(() => new ImportQueue());
  useEffect(() => {
    const warn = (event: Event): void => {
      if (queue.imports().some(isUnsent)) event.preventDefault();
    };
    addEventListener("beforeunload", warn);
    return () => {
      removeEventListener("beforeunload", warn);
      queue.remove(queue.imports());
    };
  }, [queue]);
  return <QueueContext value={queue}>{children}</QueueContext>;
}
