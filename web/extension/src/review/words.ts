// A tester may repeat a value that capture has masked. The server never saw the value, so it could not find it there.

import { type CapturedEvent, Secrets, withoutEchoes } from "@playhead/capture";
import { MAX_COMMENT_CHARS } from "../limits";
import type { Still } from "../storage/database";
import { recallTypedSecrets } from "../storage/secrets";

interface Words {
  body: string;
  annotationId?: string;
}

export async function withoutTypedSecrets(captureId: string, body: string): Promise<string> {
  const secrets = new Secrets(await recallTypedSecrets(captureId));
  const [masked] = withoutEchoes([{ atMs: 0, type: "activity", data: { body } }], secrets);
  return (masked?.data as Words).body;
}

/** Gives each comment the text of its event, which the session has masked, also for values that were typed later. */
export function withMaskedComments(stills: Still[], events: CapturedEvent[]): Still[] {
  const activity = events.flatMap(({ type, data }) => (type === "activity" ? (data as Words) : []));
  return stills.map((still) => {
    const masked = activity.find(({ annotationId }) => annotationId === still.id)?.body;
    if (!still.comment || !masked) return still;
    // A marker can be longer than the value that it stands for.
    const body = masked.slice(0, MAX_COMMENT_CHARS).replace(/\p{Surrogate}$/u, "");
    return { ...still, comment: { ...still.comment, body } };
  });
}
