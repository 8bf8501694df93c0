import { type ReactNode, useState } from "react";
import { type Loaded, parseRedirects, redirectsOf, saveSettings, withRedirects } from "../settings";
import { useAction } from "./hooks";
import { Failure, Labelled } from "./parts";

export function Redirects({ site, label, settings, managed }: Loaded & { site: string; label: string }): ReactNode {
  const [text, setText] = useState(redirectsOf(settings, site).join("\n"));
  const [isSaved, setSaved] = useState(false);
  const saving = useAction();
  const isManaged = managed.includes("origins");
  const save = async (): Promise<void> => {
    await saveSettings({ origins: withRedirects(settings, site, parseRedirects(site, text.split("\n"))) });
    setSaved(true);
  };
  return (
    <div className="stack">
      <Labelled label={label} hint={isManaged ? "Set by your company." : "Up to four exact origins, one on each line."}>
        {(props) => (
          <textarea
            {...props}
            rows={2}
            spellCheck={false}
            placeholder={isManaged ? undefined : "https://login.example.com"}
            disabled={isManaged}
            value={text}
            onChange={({ target }) => {
              setText(target.value);
              setSaved(false);
            }}
          />
        )}
      </Labelled>
      <Failure>{saving.error}</Failure>
      {!isManaged && (
        <div className="row">
          <button type="button" className="button" onClick={() => saving.run(save)}>
            Save origins
          </button>
          <span className="hint" role="status">
            {isSaved && "Saved."}
          </span>
        </div>
      )}
    </div>
  );
}
