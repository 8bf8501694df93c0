import { useRef, useState } from "react";
import { messageOf } from "../errors";
import { saveDraft } from "../storage/captures";
import type { Draft } from "../storage/database";

export interface DraftState {
  draft: Draft;
  change(changes: Partial<Draft>): Promise<void>;
  /** Why the last change is only in this tab. Sending works all the same. */
  unsaved: string | undefined;
}

export function useDraft(captureId: string, first: Draft): DraftState {
  const [draft, setDraft] = useState(first);
  const [unsaved, setUnsaved] = useState<string>();
  const latest = useRef(first);
  const change = async (changes: Partial<Draft>): Promise<void> => {
    setDraft((latest.current = { ...latest.current, ...changes }));
    setUnsaved(await saveDraft(captureId, latest.current).then(() => undefined, messageOf));
  };
  return { draft, change, unsaved };
}
