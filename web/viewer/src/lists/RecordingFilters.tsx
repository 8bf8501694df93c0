import "./RecordingFilters.css";
import { SlidersHorizontal } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Field, Options } from "../ui/Field";
import { FilterForm } from "../ui/FilterForm";
import type { Filters } from "../ui/useFilters";
import { STATES } from "./RecordingState";
import { commaSeparated, type FilterName, SIGNALS } from "./search";

const MORE = [
  { name: "url", label: "URL", placeholder: "/orders/{id}" },
  { name: "status", label: "HTTP status", placeholder: "404 or 5xx" },
  { name: "tags", label: "Tags", placeholder: "release=4.2, env=prod" },
  { name: "errorGroup", label: "Error group" },
  { name: "subject", label: "Subject ID" },
  { name: "from", label: "Started from", type: "datetime-local" },
  { name: "to", label: "Started before", type: "datetime-local" },
] as const;

export function RecordingFilters({ filters }: { filters: Filters<FilterName> }): ReactNode {
  const inUse = MORE.filter(({ name }) => filters.applied[name]).length;
  const [isOpen, setOpen] = useState(inUse > 0 || filters.hasLostSubject);
  const signals = commaSeparated(filters.applied.signals);
  const toggle = (signal: string): void => {
    const next = signals.includes(signal) ? signals.filter((other) => other !== signal) : [...signals, signal];
    filters.apply({ signals: next.join(",") });
  };

  const more = (
    <>
      {isOpen && (
        <div className="recording-filters card">
          {MORE.map(({ name, label, ...attributes }) => (
            <Field key={name} label={label}>
              <input {...attributes} {...filters.text(name)} />
            </Field>
          ))}
        </div>
      )}
      <div className="recording-signals row" role="group" aria-label="Signals">
        <span className="muted">Only with</span>
        {Object.entries(SIGNALS).map(([signal, name]) => (
          <button
            key={signal}
            type="button"
            className="button"
            aria-pressed={signals.includes(signal)}
            onClick={() => toggle(signal)}
          >
            {name}
          </button>
        ))}
      </div>
    </>
  );

  return (
    <FilterForm filters={filters} more={more}>
      <input
        type="search"
        className="field"
        aria-label="Search recordings"
        placeholder="Search page text, console, responses and comments"
        {...filters.text("text")}
      />
      <select className="field" aria-label="State" {...filters.choice("state")}>
        <Options of={{ "": "Any state", ...STATES }} />
      </select>
      <button type="button" className="button" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
        <SlidersHorizontal />
        More filters
        {inUse > 0 && <span className="badge">{inUse}</span>}
      </button>
    </FilterForm>
  );
}
