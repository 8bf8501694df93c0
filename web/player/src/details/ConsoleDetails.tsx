import type { ReactNode } from "react";
import { argumentText, argumentsOf, levelOf, placeOf, stackOf } from "../model/console";
import { type Fields, fieldsOf, textOf } from "../model/json";
import { Code, Facts, Part } from "./parts";

const MOST_BLOCKS = 20;

function textOfArgument(argument: unknown): string {
  const note = fieldsOf(argument).propertiesUnavailable === true ? " (its properties were not captured)" : "";
  return argumentText(argument, 2) + note;
}

export function ConsoleDetails({ data }: { data: Fields }): ReactNode {
  const [texts, stack] = [argumentsOf(data).map(textOfArgument), stackOf(data)];
  const blocks = texts.length > MOST_BLOCKS ? [texts.join("\n")] : texts;
  return (
    <>
      <Facts
        facts={[
          ["Level", levelOf(data)],
          ["Source", textOf(data.source)],
          ["Place", placeOf(data)],
        ]}
      />
      <Part title="Arguments">
        {blocks.map((text, index) => (
          <Code key={index} text={text} />
        ))}
        {!blocks.length && <p className="muted">None recorded.</p>}
      </Part>
      {stack.length > 0 && (
        <Part title="Stack">
          <Code text={stack.join("\n")} />
        </Part>
      )}
    </>
  );
}
