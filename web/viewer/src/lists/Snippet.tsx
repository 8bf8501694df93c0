import "./Snippet.css";
import type { Hit } from "@playhead/client";
import { Evidence, formatTime, patternOf } from "@playhead/player";
import type { ReactNode } from "react";

const PLACES: Record<Hit["place"], string> = {
  console: "Console",
  action: "Action",
  request: "Request",
  response_body: "Response",
  vital: "Web Vital",
  page: "Page",
  comment: "Comment",
  reply: "Reply",
};

/** The text around the words, and the words, by turns. A snippet has single spaces, whatever was typed. */
function splitAt(words: string, text: string): string[] {
  const pattern = patternOf(words.replace(/\s+/g, " "));
  return pattern ? text.split(new RegExp(`(${pattern.source})`, "i")) : [text];
}

/** Where a search matched, with the `words` that it looked for marked. */
export function Snippet({ hit: { place, atMs, snippet }, words }: { hit: Hit; words: string }): ReactNode {
  return (
    <p className="snippet">
      <span className="muted">
        {PLACES[place]}
        {atMs !== null && ` at ${formatTime(atMs)}`}:
      </span>{" "}
      {splitAt(words, snippet).map((part, index) =>
        index % 2 ? (
          <mark key={index} className="snippet-match">
            {part}
          </mark>
        ) : (
          <Evidence key={index} text={part} />
        ),
      )}
    </p>
  );
}
