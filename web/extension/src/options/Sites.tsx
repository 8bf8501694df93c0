import { type ReactNode, type SubmitEvent, useState } from "react";
import { type Loaded, parseOrigin } from "../settings";
import { useAction } from "../ui/hooks";
import { Failure, Labelled } from "../ui/parts";
import { Redirects } from "../ui/Redirects";

export function Sites(loaded: Loaded): ReactNode {
  const [added, setAdded] = useState<string[]>([]);
  const [text, setText] = useState("");
  const adding = useAction();
  const sites = new Set([...loaded.settings.origins.map(({ site }) => site), ...added]);
  const add = (event: SubmitEvent): void => {
    event.preventDefault();
    void adding.run(async () => {
      setAdded([...added, parseOrigin(text)]);
      setText("");
    });
  };
  return (
    <>
      <p className="muted">
        A recording covers the site where it starts, and those saved for it here. Anywhere else it is suspended.
      </p>
      {[...sites].sort().map((site) => (
        <Redirects key={site} {...loaded} site={site} label={`Redirect sites of ${site}`} />
      ))}
      {!loaded.managed.includes("origins") && (
        <form className="stack" onSubmit={add}>
          <Labelled label="Add a site">
            {(props) => (
              <div className="row">
                <input
                  {...props}
                  className="field grow"
                  required
                  placeholder="https://shop.example.com"
                  value={text}
                  onChange={({ target }) => setText(target.value)}
                />
                <button type="submit" className="button">
                  Add
                </button>
              </div>
            )}
          </Labelled>
          <Failure>{adding.error}</Failure>
        </form>
      )}
    </>
  );
}
