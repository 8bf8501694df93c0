import * as Plot from "@observablehq/plot";
import { type Answer, type AnswerColumn, isNumeric, isTemporal, numberOf, textOf } from "./answer";
import { withEmptyPeriods } from "./periods";

const MOST_POINTS = { bar: 60, line: 5000 };
const LABEL_LENGTH = 40;
const CHARACTER_PX = 6.6;

export interface Choice {
  kind: "bar" | "line";
  x: AnswerColumn;
  y: AnswerColumn;
  series?: AnswerColumn;
}

export interface Point {
  x: string | number | Date;
  y: number;
  series: string;
}

/** Absent if no column holds numbers. */
export function firstChoice({ columns }: Answer): Choice | undefined {
  const x = columns.find((column) => !isNumeric(column)) ?? columns[0];
  const y = columns.find((column) => column !== x && isNumeric(column)) ?? columns.find(isNumeric);
  return x && y && { kind: isTemporal(x) ? "line" : "bar", x, y };
}

function placeOf(value: unknown, { kind, x }: Choice): Point["x"] | undefined {
  if (kind === "bar") return value === null ? "NULL" : textOf(value);
  if (value === null) return undefined;
  // A time without a zone is UTC, but would be read as local.
  if (isTemporal(x)) return new Date(textOf(value).replace(/T[\d:.]+$/, "$&Z"));
  return numberOf(value) ?? textOf(value);
}

export function pointsOf({ rows }: Answer, choice: Choice): { points: Point[]; nulls: number; cut: number } {
  const all = rows.flatMap((row) => {
    const [x, y] = [placeOf(row[choice.x.name], choice), numberOf(row[choice.y.name])];
    return x === undefined || y === undefined
      ? []
      : { x, y, series: choice.series ? textOf(row[choice.series.name]) : "" };
  });
  const points = all.slice(0, MOST_POINTS[choice.kind]);
  return { points, nulls: rows.length - all.length, cut: all.length - points.length };
}

function short(label: string): string {
  const line = label.replaceAll("\n", " ");
  return line.length > LABEL_LENGTH ? `${line.slice(0, LABEL_LENGTH - 1)}…` : line;
}

export function draw(points: Point[], choice: Choice, width: number): Element {
  // Naming the scale keeps Plot from taking a recorded text for a colour or a `url()`.
  const colour = choice.series ? { value: "series", scale: "color" as const } : "var(--accent)";
  const labels = [...new Set(points.map((point) => point.x))];
  const isOrdinal = typeof labels[0] === "string";
  const line = withEmptyPeriods(points);
  const hasGaps = line.length > points.length;
  const values = { label: choice.y.name, grid: true, zero: true, nice: true };
  const shape: Plot.PlotOptions =
    choice.kind === "bar"
      ? {
          height: 70 + labels.length * 24,
          marginLeft: 24 + CHARACTER_PX * Math.max(...labels.map((label) => short(String(label)).length)),
          x: values,
          y: { type: "band", label: null, domain: labels, tickFormat: short, tickSize: 0, padding: 0.25 },
          marks: [Plot.barX(points, { x: "y", y: "x", fill: colour, tip: true }), Plot.ruleX([0])],
        }
      : {
          height: 380,
          marginLeft: 64,
          x: {
            label: choice.x.name + (isTemporal(choice.x) ? " (UTC)" : ""),
            ...(isOrdinal && { type: "point", domain: labels, tickFormat: short }),
          },
          y: values,
          marks: [
            Plot.line(line, { x: "x", y: "y", stroke: colour, sort: isOrdinal ? undefined : "x", tip: true }),
            // A value between two gaps has no line.
            Plot.dot(points.length > 200 && !hasGaps ? [] : points, { x: "x", y: "y", fill: colour, r: 2.5 }),
          ],
        };
  const color = choice.series && { type: "categorical" as const, legend: true, tickFormat: short };
  const chart = Plot.plot({
    width,
    marginTop: 28,
    marginBottom: 42,
    style: "font: 12px Inter, sans-serif",
    color,
    ...shape,
  });
  // Plot labels its groups, which ARIA does not allow. The table is the text form of the chart.
  chart.querySelectorAll("[aria-label]").forEach((group) => group.removeAttribute("aria-label"));
  return chart;
}
