import type { Project } from "@playhead/client";
import { type ReactNode, type SubmitEvent, useState } from "react";
import { Api } from "../send/api";
import { type Loaded, saveSettings, type Settings } from "../settings";
import { useAction } from "../ui/hooks";
import { Failure, Labelled } from "../ui/parts";

const LOOPBACK = /^http:\/\/(localhost|127\.0\.0\.1|\[::1\])([:/]|$)/;

export function Connection({ settings, managed }: Loaded): ReactNode {
  const [server, setServer] = useState(settings.server);
  const [key, setKey] = useState(settings.key);
  const [projects, setProjects] = useState<Project[]>();
  const connecting = useAction();
  const hintOf = (name: keyof Settings, hint?: ReactNode): ReactNode =>
    managed.includes(name) ? "Set by your company." : hint;

  const connect = (event: SubmitEvent): void => {
    event.preventDefault();
    setProjects(undefined);
    void connecting.run(async () => {
      const api = new Api(server.trim(), key.trim());
      await api.checkKey();
      const found = await api.projects();
      const chosen = found.find(({ id, name }) => settings.project === id || settings.project === name);
      if (!chosen && managed.includes("project")) throw new Error(`The key has no project "${settings.project}".`);
      const project = (chosen ?? found[0])?.name;
      if (!project) throw new Error("The key has no project.");
      // The company's values are not copied, so that they go when it withdraws them.
      const own = Object.entries({ server: api.url, key: key.trim(), project });
      await saveSettings(Object.fromEntries(own.filter(([name]) => !managed.includes(name as keyof Settings))));
      setProjects(found);
    });
  };
  const names = new Set([settings.project, ...(projects ?? []).map(({ name }) => name)]);
  return (
    <form className="stack" onSubmit={connect}>
      <Labelled label="Address" hint={hintOf("server")}>
        {(props) => (
          <input
            {...props}
            required
            placeholder="https://playhead.example.com"
            spellCheck={false}
            disabled={managed.includes("server")}
            value={server}
            onChange={({ target }) => setServer(target.value)}
          />
        )}
      </Labelled>
      {server.startsWith("http:") && !LOOPBACK.test(server) && (
        <p className="notice warning">Without https, others on the network can read the key and the recordings.</p>
      )}
      <Labelled
        label="Key"
        hint={hintOf(
          "key",
          <>
            One that can only upload: <code>playhead key create --role uploader</code>
          </>,
        )}
      >
        {(props) => (
          <input
            {...props}
            required
            type="password"
            autoComplete="off"
            disabled={managed.includes("key")}
            value={key}
            onChange={({ target }) => setKey(target.value)}
          />
        )}
      </Labelled>
      <div className="row">
        <button type="submit" className="button primary" disabled={connecting.isBusy}>
          Connect
        </button>
        <span role="status">{projects && <span className="badge success">Connected and saved</span>}</span>
      </div>
      <Failure>{connecting.error}</Failure>
      {settings.project && (
        <Labelled label="Project" hint={hintOf("project", !projects && "Connect to list the key's other projects.")}>
          {(props) => (
            <select
              {...props}
              disabled={managed.includes("project")}
              value={settings.project}
              onChange={({ target }) => saveSettings({ project: target.value })}
            >
              {[...names].sort().map((name) => (
                <option key={name} value={name}>
                  {name}
                </option>
              ))}
            </select>
          )}
        </Labelled>
      )}
    </form>
  );
}
