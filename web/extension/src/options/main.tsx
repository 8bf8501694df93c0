import type { ReactNode } from "react";
import { APPEARANCES, type Loaded, saveSettings } from "../settings";
import { mount } from "../ui/mount";
import { useSettings } from "../ui/hooks";
import { PrivacyChoices } from "../ui/PrivacyChoices";
import { Connection } from "./Connection";
import { Sites } from "./Sites";
import "./options.css";

const APPEARANCE_NAMES = { device: "Follow the device", light: "Light", dark: "Dark" };

function Appearance({ settings, managed }: Loaded): ReactNode {
  const isManaged = managed.includes("appearance");
  return (
    <fieldset className="row" aria-label="Appearance" disabled={isManaged}>
      {APPEARANCES.map((appearance) => (
        <label key={appearance} className="check">
          <input
            type="radio"
            name="appearance"
            defaultChecked={settings.appearance === appearance}
            onChange={() => saveSettings({ appearance })}
          />
          {APPEARANCE_NAMES[appearance]}
        </label>
      ))}
      {isManaged && <span className="badge">Set by your company</span>}
    </fieldset>
  );
}

const SECTIONS = [
  ["Server", Connection],
  ["Privacy", PrivacyChoices],
  ["Redirect sites", Sites],
  ["Appearance", Appearance],
] as const;

function Options(): ReactNode {
  const loaded = useSettings();
  return (
    <main className="stack">
      <div className="row">
        <img src="/icon-128.png" alt="" width={28} height={28} />
        <h1>Playhead options</h1>
      </div>
      {loaded &&
        SECTIONS.map(([title, Section]) => (
          <section key={`${title} ${loaded.managed}`} className="card stack" aria-label={title}>
            <h2>{title}</h2>
            <Section {...loaded} />
          </section>
        ))}
    </main>
  );
}

mount(<Options />);
