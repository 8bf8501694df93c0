// CSV that is safe to open in a spreadsheet, by the rules of `playhead sql --format csv`.

import { type Answer, isNumeric, textOf } from "./answer";

/** A spreadsheet that splits at `;` or at tabs ignores quotes, so what follows those, or a line break, can start a cell. */
const FORMULA_START = /(?<=^|[;\t\r\n])(?=(?:(?![\t\r\n])[\s\p{Cc}"])*[=+\-@＝＋－＠])/gu;

function quoted(text: string): string {
  return `"${text.replace(FORMULA_START, "'").replaceAll('"', '""')}"`;
}

/** A null is an empty cell, and an empty text is `""`. The byte order mark has Excel read UTF-8. */
export function csvOf({ columns, rows }: Answer): Blob {
  const lines = rows.map((row) =>
    columns.map((column) => {
      const value = row[column.name];
      if (value === null || value === undefined) return "";
      return isNumeric(column) || typeof value === "boolean" ? textOf(value) : quoted(textOf(value));
    }),
  );
  const all = [columns.map(({ name }) => quoted(name)), ...lines].map((cells) => `${cells.join(",")}\n`);
  return new Blob(["\ufeff", ...all], { type: "text/csv" });
}
