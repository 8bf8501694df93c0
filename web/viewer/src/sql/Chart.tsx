import "./Chart.css";
import { type ReactNode, useEffect, useMemo, useRef, useState } from "react";
import { counted, Empty } from "../ui";
import { Field, Options } from "../ui/Field";
import { type Answer, type AnswerColumn, isNumeric } from "./answer";
import { type Choice, draw, firstChoice, pointsOf } from "./plot";

export default function Chart({ answer }: { answer: Answer }): ReactNode {
  const [choice, setChoice] = useState(() => firstChoice(answer));
  if (!choice) {
    return (
      <Empty title="A chart needs a column of numbers">
        Add one to the query, such as <code>count(*)</code>.
      </Empty>
    );
  }

  const picker = (label: string, part: "x" | "y" | "series", columns: AnswerColumn[]): ReactNode => (
    <Field label={label}>
      <select
        value={choice[part]?.name ?? ""}
        onChange={({ target }) => setChoice({ ...choice, [part]: columns.find(({ name }) => name === target.value) })}
      >
        {part === "series" && <option value="">None</option>}
        {columns.map(({ name }) => (
          <option key={name} value={name}>
            {name}
          </option>
        ))}
      </select>
    </Field>
  );

  return (
    <div className="chart card stack">
      <div className="chart-choices">
        <Field label="Kind">
          <select
            value={choice.kind}
            onChange={({ target }) => setChoice({ ...choice, kind: target.value as Choice["kind"] })}
          >
            <Options of={{ bar: "Bar", line: "Line" }} />
          </select>
        </Field>
        {picker("Value", "y", answer.columns.filter(isNumeric))}
        {picker("By", "x", answer.columns)}
        {picker("Colour", "series", answer.columns)}
      </div>
      <Drawing answer={answer} choice={choice} />
    </div>
  );
}

function Drawing({ answer, choice }: { answer: Answer; choice: Choice }): ReactNode {
  const frame = useRef<HTMLDivElement>(null);
  const [width, setWidth] = useState(0);
  const { points, nulls, cut } = useMemo(() => pointsOf(answer, choice), [answer, choice]);

  useEffect(() => {
    const observer = new ResizeObserver(() => setWidth(frame.current?.clientWidth ?? 0));
    if (frame.current) observer.observe(frame.current);
    return () => observer.disconnect();
  }, []);

  useEffect(() => {
    frame.current?.replaceChildren(...(width > 0 && points.length > 0 ? [draw(points, choice, width)] : []));
  }, [points, choice, width]);

  return (
    <>
      {nulls > 0 && <p className="notice warning">Not drawn: {counted(nulls, "row")} with a null.</p>}
      {cut > 0 && <p className="notice warning">Only the first {counted(points.length, "row")} are drawn.</p>}
      <div ref={frame} role="img" aria-label={`A ${choice.kind} chart of ${choice.y.name} by ${choice.x.name}`} />
    </>
  );
}
