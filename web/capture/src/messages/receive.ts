import type { ShownImage } from "../assets/recorded";
import type { Fields } from "../json";
import { isBinaryDataUrl } from "../mask/text";
import { sizeText } from "../session/budget";
import type { Session } from "../session/session";
import { anyFields, boolean, number, oneOf, type Shape, string, where } from "./shape";
import { fieldValues, SHAPES } from "./shapes";

const REPORTS = ["field-values", "image", "inline-image", "canvas", "capture-limit", "replay-unavailable"];
const kind = oneOf(...Object.keys(SHAPES), ...REPORTS);

const canvasPicture = where<string>((value) => value === "" || isBinaryDataUrl(string(value)));
const startingWith = (start: RegExp): Shape<string> => where<string>((value) => start.test(string(value)));
const [inlineAddress, inlineImage] = [startingWith(/^blob:/), startingWith(/^data:image\//i)];
const shownImage: Shape<ShownImage> = (data) => {
  const { url, width, height, isPersonal } = anyFields(data);
  return { url: string(url), width: number(width), height: number(height), isPersonal: boolean(isPersonal) };
};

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
      case "image":
        return session.addImage(shownImage(data));
      case "inline-image":
        return session.addInlineImage(inlineAddress(anyFields(data).url), inlineImage(anyFields(data).dataUrl));
      case "canvas":
        return session.addCanvas(number(anyFields(data).id), canvasPicture(anyFields(data).picture), number(time));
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
