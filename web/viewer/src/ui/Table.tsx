import "./Table.css";
import type { ReactNode } from "react";

export interface Column<Row> {
  title: string;
  cell(row: Row): ReactNode;
  /** `wide` takes the room that is left, and `action` hides its title. */
  kind?: "wide" | "number" | "action";
}

interface Props<Row> {
  label: string;
  columns: Column<Row>[];
  rows: Row[];
}

export function Table<Row extends { id: string | number }>({ label, columns, rows }: Props<Row>): ReactNode {
  return (
    <div className="table card" role="region" aria-label={`${label} table`} tabIndex={0}>
      <table aria-label={label}>
        <thead>
          <tr>
            {columns.map(({ title, kind }, index) => (
              <th key={index} scope="col" data-kind={kind}>
                <span className={kind === "action" ? "visually-hidden" : undefined}>{title}</span>
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row) => (
            <tr key={row.id}>
              {columns.map(({ cell, kind }, index) => (
                <td key={index} data-kind={kind}>
                  {cell(row)}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

/** Text that may be of any length, in a column that is not `wide`. */
export function Clipped({ children }: { children: string }): ReactNode {
  return (
    <div className="table-clipped" title={children}>
      {children}
    </div>
  );
}
