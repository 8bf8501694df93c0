import "./ResultTable.css";
import { CirclePlay } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Link } from "wouter";
import { CopyButton, Dialog } from "../ui";
import { replaceParameters, useParameters } from "../ui/address";
import { numberIn } from "../ui/numberIn";
import { PagerButtons } from "../ui/Pager";
import { type Column, Table } from "../ui/Table";
import { type Answer, isNumeric, momentOf, type Row, textOf } from "./answer";

const MOST_ROWS = 100;
const MOST_CELLS = 3000;
const CELL_LENGTH = 64;
const DIALOG_LENGTH = 100_000;

interface Numbered {
  id: number;
  row: Row;
}

export function ResultTable({ answer }: { answer: Answer }): ReactNode {
  const asked = numberIn(useParameters(), "row") ?? 0;
  const start = asked < answer.rows.length ? Math.floor(asked) : 0;
  const setStart = (row: number): void => replaceParameters({ row: row > 0 ? String(row) : "" });
  const [opened, setOpened] = useState<{ name: string; text: string }>();
  const size = Math.min(MOST_ROWS, Math.ceil(MOST_CELLS / answer.columns.length));
  const rows = answer.rows.slice(start, start + size).map((row, index) => ({ id: start + index + 1, row }));
  const end = start + rows.length;

  const columns = answer.columns.map((column): Column<Numbered> => ({
    title: column.name,
    kind: isNumeric(column) ? "number" : undefined,
    cell: ({ row }) => <Cell value={row[column.name]} onOpen={(text) => setOpened({ name: column.name, text })} />,
  }));
  if (rows.some(({ row }) => momentOf(row))) columns.unshift({ title: "Replay", kind: "action", cell: replayLink });

  return (
    <div className="result-table stack">
      <Table key={start} label="Results" columns={columns} rows={rows} />
      {answer.rows.length > size && (
        <PagerButtons
          onPrevious={start > 0 ? () => setStart(start - size) : undefined}
          onNext={end < answer.rows.length ? () => setStart(end) : undefined}
        >
          Rows {(start + 1).toLocaleString("en")}–{end.toLocaleString("en")}
        </PagerButtons>
      )}
      {opened && (
        <Dialog title={opened.name} onClose={() => setOpened(undefined)}>
          <pre className="result-value" tabIndex={0}>
            {opened.text.slice(0, DIALOG_LENGTH)}
          </pre>
          <div className="row end">
            {opened.text.length > DIALOG_LENGTH && <span className="muted">This is its start. Copy takes all.</span>}
            <CopyButton text={opened.text} />
          </div>
        </Dialog>
      )}
    </div>
  );
}

function replayLink({ id, row }: Numbered): ReactNode {
  const href = momentOf(row);
  return (
    href && (
      <Link href={href} className="result-replay" aria-label={`Replay row ${id}`}>
        <CirclePlay />
        Replay
      </Link>
    )
  );
}

function Cell({ value, onOpen }: { value: unknown; onOpen: (text: string) => void }): ReactNode {
  if (value === null || value === undefined) return <i className="muted">NULL</i>;
  const text = textOf(value);
  if (text.length <= CELL_LENGTH && !text.includes("\n")) return text;
  return (
    <button type="button" className="result-more" title="Show the whole value" onClick={() => onOpen(text)}>
      {text.slice(0, CELL_LENGTH).replaceAll("\n", "↵")}…
    </button>
  );
}
