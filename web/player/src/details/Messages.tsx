import type { RecordingEvent } from "@playhead/recording";
import { type ReactNode, memo } from "react";
import { useViewing } from "../hooks";
import { formatBytes, formatTime, ifKnown, joinKnown } from "../model/format";
import { asText, fieldsOf, numberOf, textOf } from "../model/json";
import { countUntil } from "../model/sorted";
import { Code, Part, useFirst } from "./parts";
import "./Messages.css";

const Message = memo(function Message({ event }: { event: RecordingEvent }): ReactNode {
  const { networkBodies } = useViewing().recording.privacy;
  const fields = fieldsOf(event.data);
  const [direction, name] = fields.direction === "sent" ? ["Sent", "requestBody"] : ["Received", "responseBody"];
  const [text, omitted] = [ifKnown(fields[name] ?? undefined, asText), textOf(fields.bodyOmitted)];
  const lack = !networkBodies ? "Bodies were not recorded." : omitted ? `Not recorded: ${omitted}` : "Not recorded.";
  const size = ifKnown(numberOf(fields.bytes), formatBytes);
  const encoding = fields[`${name}Encoding`] === "base64" ? "in base64" : undefined;
  return (
    <li>
      <span className="muted">{joinKnown([formatTime(event.atMs), direction, size, encoding], " · ")}</span>{" "}
      {text ? <Code text={text} /> : <p className="muted">{text === "" ? "Empty." : lack}</p>}
    </li>
  );
});

/** What a WebSocket or an event stream had carried by then. */
export function Messages({ messages, untilMs }: { messages: RecordingEvent[]; untilMs: number }): ReactNode {
  const [first, more] = useFirst(messages.slice(0, countUntil(messages, untilMs)), "message");
  return (
    <Part title="Messages">
      {first.length > 0 ? (
        <ol className="messages">
          {first.map((event) => (
            <Message key={event.seq} event={event} />
          ))}
        </ol>
      ) : (
        <p className="muted">{messages.length > 0 ? "None by the playhead." : "None recorded."}</p>
      )}
      {more}
    </Part>
  );
}
