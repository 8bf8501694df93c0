import type { ReactNode } from "react";
import { useViewing } from "../hooks";
import { argumentText, argumentsOf, isError, levelOf, placeOf, stackOf } from "../model/console";
import { type Fields, fieldsOf, textOf } from "../model/json";
import { functionOfFrame, lacksMap, placeOfFrame } from "../model/stack";
import { MappedStack } from "./MappedStack";
import { Code, Facts, Part } from "./parts";
import { useLookup } from "./useLookup";

const MOST_BLOCKS = 20;

function textOfArgument(argument: unknown): string {
  const note = fieldsOf(argument).propertiesUnavailable === true ? " (its properties were not captured)" : "";
  return argumentText(argument, 2) + note;
}

export function ConsoleDetails({ seq, data }: { seq: number; data: Fields }): ReactNode {
  const [texts, recorded] = [argumentsOf(data).map(textOfArgument), stackOf(data)];
  const blocks = texts.length > MOST_BLOCKS ? [texts.join("\n")] : texts;
  const { loadStack } = useViewing().lookups;
  const { answer: stack, failure } = useLookup(isError(data) || recorded.length > 0 ? loadStack : undefined, seq);
  const frames = stack?.frames ?? [];
  const isMapped = frames.some(({ original }) => original);
  const culprit = frames[stack?.culprit ?? 0];
  // Some recorders have a stack only in the error's text, from which the server reads it.
  const called = frames.filter(lacksMap).map((frame) => `${functionOfFrame(frame)} ${placeOfFrame(frame)}`);
  const raw = recorded.length > 0 ? recorded : called;
  return (
    <>
      {(isMapped || raw.length > 0 || failure) && (
        <Part title="Stack">
          {stack && isMapped ? <MappedStack {...stack} /> : raw.length > 0 && <Code text={raw.join("\n")} />}
          {failure && <p className="details-note muted">The original places could not be read: {failure}</p>}
          {isError(data) && culprit && lacksMap(culprit) && (
            <p className="details-note muted">
              To see the original lines, upload the build's source maps with{" "}
              <code>playhead release upload DIR --name NAME --url-prefix URL</code>, where NAME is this recording's{" "}
              <code>release</code> tag.
            </p>
          )}
        </Part>
      )}
      <Part title="Arguments">
        {blocks.map((text, index) => (
          <Code key={index} text={text} />
        ))}
        {!blocks.length && <p className="muted">None recorded.</p>}
      </Part>
      <Part title="Origin">
        <Facts
          facts={[
            ["Level", levelOf(data)],
            ["Source", textOf(data.source)],
            ["Place", placeOf(data)],
          ]}
        />
      </Part>
    </>
  );
}
