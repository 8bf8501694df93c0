import type { Pictures } from "@playhead/capture";
import type { Privacy } from "@playhead/recording";
import type { ReactNode } from "react";
import { type Loaded, saveSettings } from "../settings";

const CHOICES: [keyof (Privacy & Pictures), string][] = [
  ["maskInputs", "Mask what is typed"],
  ["maskText", "Mask the page's text"],
  ["networkBodies", "Include network bodies"],
  ["canvas", "Include canvas pictures"],
  ["personalImages", "Include personal images"],
];

export function PrivacyChoices({ settings, managed }: Loaded): ReactNode {
  return (
    <fieldset aria-label="Privacy">
      {CHOICES.map(([name, label]) => (
        <label key={name} className="check">
          <input
            type="checkbox"
            defaultChecked={settings[name]}
            disabled={managed.includes(name)}
            onChange={({ target }) => saveSettings({ [name]: target.checked })}
          />
          {label}
          {managed.includes(name) && <span className="badge">Set by your company</span>}
        </label>
      ))}
      <p className="hint">Passwords and credentials are always masked. Video never is.</p>
    </fieldset>
  );
}
