import "./recorder.css";
import type { Recorder } from "@playhead/client";
import { type FormEvent, type ReactNode, useState } from "react";
import { useCan, useWrite } from "../api";
import { Failure } from "../ui";
import { Field } from "../ui/Field";

type Settings = Recorder["settings"];
type NameOf<Value> = { [Name in keyof Settings]-?: Settings[Name] extends Value ? Name : never }[keyof Settings];

/** `typed` is what the field shows, which may not yet be a whole value. */
type Edits = Partial<Record<keyof Settings, { value: unknown; typed?: string }>>;

const PERCENT = { scale: 100, min: 0, max: 100, step: "any" };
const PER_SECOND = { scale: 1, min: 1, step: "1" };

/** Sends only what was edited, so that another person's change to the rest stays. */
export function SettingsForm({ projectId, saved }: { projectId: string; saved: Settings }): ReactNode {
  const maySet = useCan()("recorder.set");
  const save = useWrite("recorder.set", "recorder.get");
  const [edits, setEdits] = useState<Edits>({});
  const isEdited = Object.keys(edits).length > 0;
  const edit = (name: keyof Settings, value: unknown, typed?: string): void =>
    setEdits({ ...edits, [name]: { value, typed } });

  function submit(event: FormEvent): void {
    event.preventDefault();
    const changes = Object.fromEntries(Object.entries(edits).map(([name, { value }]) => [name, value]));
    if (isEdited && !save.isPending) save.mutate({ projectId, ...changes }, { onSuccess: () => setEdits({}) });
  }

  const toggle = (name: NameOf<boolean>, label: string, hint: string): ReactNode => (
    <label className="check">
      <input
        type="checkbox"
        disabled={!maySet}
        checked={Boolean(edits[name]?.value ?? saved[name])}
        onChange={({ target }) => edit(name, target.checked)}
      />
      <div>
        {label}
        <p className="muted">{hint}</p>
      </div>
    </label>
  );
  const number = (
    name: NameOf<number>,
    label: string,
    hint: string,
    { scale, ...range }: typeof PER_SECOND,
  ): ReactNode => (
    <Field label={label} hint={hint}>
      <input
        type="number"
        required
        readOnly={!maySet}
        {...range}
        // Rounded, since 0.07 × 100 is not quite 7.
        value={edits[name]?.typed ?? Number((saved[name] * scale).toPrecision(12))}
        onChange={({ target }) => edit(name, target.valueAsNumber / scale, target.value)}
      />
    </Field>
  );
  const selectors = (name: NameOf<string[]>, label: string, hint: string): ReactNode => (
    <Field label={label} hint={hint}>
      <textarea
        spellCheck={false}
        readOnly={!maySet}
        value={edits[name]?.typed ?? saved[name].join("\n")}
        onChange={({ target }) => {
          const lines = target.value.split("\n").map((line) => line.trim());
          edit(name, lines.filter(Boolean), target.value);
          target.setCustomValidity(faultIn(lines));
        }}
      />
    </Field>
  );

  return (
    <form className="settings-card card stack" onSubmit={submit}>
      <h3>Who is recorded</h3>
      <div className="recorder-fields">
        {toggle("enabled", "Record visitors", "When it is off, pages stop and the server refuses their segments.")}
        {toggle("requireConsent", "Wait for consent", "Nothing is recorded until the page calls start().")}
      </div>
      <div className="recorder-fields">
        {number("sampleRate", "Sessions recorded whole, in %", "Each session is in or out from its start.", PERCENT)}
        {number(
          "errorSampleRate",
          "Other sessions recorded on an error, in %",
          "These keep their last minute in the browser, and send only after an error.",
          PERCENT,
        )}
      </div>
      <h3>What is hidden</h3>
      <div className="recorder-fields">
        {toggle("maskInputs", "Mask inputs", "What a visitor types does not leave the browser.")}
        {toggle("maskText", "Mask all text", "The replay keeps the page's layout, but not its words.")}
        {toggle("networkBodies", "Record network bodies", "Bodies often hold personal data.")}
      </div>
      <div className="recorder-fields">
        {selectors("maskSelectors", "Mask selectors", "One CSS selector a line. Their text is masked.")}
        {selectors("blockSelectors", "Block selectors", "One CSS selector a line. They are recorded as empty boxes.")}
      </div>
      <h3>Limits of each server process</h3>
      <div className="recorder-fields">
        {number("segmentsPerSecond", "Segments a second", "An active tab sends one every few seconds.", PER_SECOND)}
        {number(
          "sessionsPerSecond",
          "New sessions a second",
          "Raising a limit needs a key of all projects.",
          PER_SECOND,
        )}
      </div>
      <Failure error={save.error} />
      {maySet && (
        <div className="row">
          <button className="button primary" aria-disabled={!isEdited}>
            Save settings
          </button>
          <span role="status" className="muted">
            {save.isSuccess && !isEdited && "Saved. Pages that load after a minute have the change."}
          </span>
        </div>
      )}
    </form>
  );
}

/** A selector that no browser can read would hide nothing. Empty if all are sound. */
function faultIn(selectors: string[]): string {
  for (const selector of selectors.filter(Boolean)) {
    try {
      // Alone, an open bracket would be closed for it. In a list it swallows the selectors after it.
      document.createDocumentFragment().querySelector(`${selector}, html`);
    } catch {
      return `“${selector}” is not a CSS selector.`;
    }
  }
  return "";
}
