import "./SchemaPanel.css";
import type { ReactNode } from "react";
import { Loaded } from "../ui/Loaded";
import { EXAMPLES } from "./examples";
import { useSchema } from "./schema";

const TYPE_NAMES: [RegExp, string][] = [
  [/Utf8/, "text"],
  [/^U?Int\d/, "integer"],
  [/^Float/, "float"],
  [/^Timestamp/, "time"],
];

function typeName(type: string): string {
  return TYPE_NAMES.find(([pattern]) => pattern.test(type))?.[1] ?? type.toLowerCase();
}

interface Props {
  onColumn: (name: string) => void;
  onExample: (query: string) => void;
  /** Stands above the examples. */
  children: ReactNode;
}

export function SchemaPanel({ onColumn, onExample, children }: Props): ReactNode {
  return (
    <aside className="schema-panel card" aria-label="Tables and examples">
      <h2>Tables</h2>
      <Loaded query={useSchema()}>
        {(schema) =>
          [...schema].map(([table, columns]) => (
            <details key={table}>
              <summary className="mono">{table}</summary>
              {columns.map(({ name, type }) => (
                <button key={name} type="button" title={`Insert ${name} (${type})`} onClick={() => onColumn(name)}>
                  <span className="mono">{name}</span> <span className="muted">{typeName(type)}</span>
                </button>
              ))}
            </details>
          ))
        }
      </Loaded>
      {children}
      <h2>Examples</h2>
      {Object.entries(EXAMPLES).map(([name, query]) => (
        <button key={name} type="button" onClick={() => onExample(query)}>
          {name}
        </button>
      ))}
    </aside>
  );
}
