import type { Fields } from "../json";
import { sizeText } from "../session/budget";
import type { Session } from "../session/session";
import { anyFields, number, oneOf, string } from "./shape";
import { fieldValues, SHAPES } from "./shapes";

const kind = oneOf(...Object.keys(SHAPES), "field-values", "capture-limit", "replay-unavailable");

/** Takes what `recordPage` emitted. `senderUrl` is the top frame's address as the browser knows it. */
export function receiveFromPage(session: Session, message: unknown, senderUrl: string): void {
  if (session.hasEnded || !session.approves(senderUrl)) return;
  const { maxSnapshotBytes, maxEventBytes } = session.state.limits;
  try {
    if (string(message).length > Math.max(maxSnapshotBytes, maxEventBytes)) throw new RangeError("too long");
    const { type, time, data } = anyFields(JSON.parse(string(message)));
    switch (kind(type)) {
      case "field-values":
        return fieldValues(data).forEach((field) => session.noteField(field));
      case "capture-limit":
        return session.stopReplay(`an event had more than ${sizeText(maxSnapshotBytes)}`);
      case "replay-unavailable":
        return session.stopReplay("the recorder failed in this page");
      default: {
        const channel = type as keyof typeof SHAPES;
        return session.add(channel, withPrivacy(session, SHAPES[channel](data)), number(time));
      }
    }
  } catch {
    session.cover("capture", "partial", "The page sent malformed messages, which were left out.");
  }
}

/** The page's script did this already, unless the page meddled with it. */
function withPrivacy({ state: { privacy } }: Session, data: Fields): Fields {
  if (privacy.maskText) delete data.label;
  if (data.action === "input" && (privacy.maskInputs || data.valueMasked)) {
    data.valueMasked = true;
    delete data.value;
    delete data.valueTruncated;
  }
  return data;
}
