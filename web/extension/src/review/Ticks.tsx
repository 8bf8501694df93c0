import { type ReactNode, useId } from "react";
import type { Ticked } from "../storage/database";

const WORDS: Record<keyof Ticked, { label: string; hint: string }> = {
  videoTick: {
    label: "I have watched the whole video, and it shows nothing private",
    hint:
      "With this tick, everyone who can open the thread sees the video, also by a share link. Without it, only " +
      "reviewers see it until one approves it, or the server finds nothing to remove on the recorded pages.",
  },
  imagesTick: {
    label: "I have looked at every image, and they show nothing private",
    hint:
      "With this tick, everyone who can open the thread sees the images, also by a share link. Without it, only " +
      "reviewers see those that the server does not redact, until one approves them.",
  },
};

interface Props {
  /** What there is to send. */
  kinds: (keyof Ticked)[];
  ticked: Ticked;
  disabled: boolean;
  onChange(change: Ticked): void;
}

export function Ticks({ kinds, ticked, disabled, onChange }: Props): ReactNode {
  const id = useId();
  if (kinds.length === 0) return undefined;
  return (
    <fieldset className="stack" aria-label="Who sees the pictures" disabled={disabled}>
      {kinds.map((kind) => (
        <div key={kind}>
          <label className="check">
            <input
              type="checkbox"
              aria-describedby={`${id}-${kind}`}
              checked={ticked[kind] ?? false}
              onChange={({ target }) => onChange({ [kind]: target.checked })}
            />
            {WORDS[kind].label}
          </label>
          <p id={`${id}-${kind}`} className="hint">
            {WORDS[kind].hint}
          </p>
        </div>
      ))}
      <p className="hint">A project can ask for a reviewer's approval of everything, ticked or not.</p>
    </fieldset>
  );
}
