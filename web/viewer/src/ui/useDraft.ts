import { useState } from "react";
import { useSession } from "../api";
import { readDraft, writeDraft } from "../api/drafts";

/** Like `useState`, for what is typed and not yet sent. `undefined` discards it. */
export function useDraft<T>(name: string): [T | undefined, (draft: T | undefined) => void, () => T | undefined] {
  const place = `${useSession()?.key.id} ${name}`;
  const [, setWritten] = useState<object>();
  const latest = (): T | undefined => readDraft(place) as T | undefined;
  function write(draft: T | undefined): void {
    writeDraft(place, draft);
    setWritten({});
  }
  return [latest(), write, latest];
}
