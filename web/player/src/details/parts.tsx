import { type ReactNode, useState } from "react";
import { Evidence } from "../Evidence";
import type { Fact } from "../model/activity";
import { cut, formatCount } from "../model/format";
import { jsonTokens } from "../model/syntax";
import "./parts.css";

const FIRST_CHARACTERS = 5000;
const FIRST_ITEMS = 100;
/** Each request for more shows this many times as much. */
const GROWTH = 10;

function More({ left, noun, onClick }: { left: number; noun: string; onClick: () => void }): ReactNode {
  if (left <= 0) return null;
  return (
    <button type="button" className="button details-more" onClick={onClick}>
      Show more ({formatCount(left, noun)} left)
    </button>
  );
}

function Coloured({ text }: { text: string }): ReactNode {
  return jsonTokens(text).map((token, index) => (
    <span key={index} data-token={token.kind}>
      <Evidence text={token.text} />
    </span>
  ));
}

/** A text of any length, of which the start is laid out. */
function LongText({ text, as: Text = Evidence }: { text: string; as?: typeof Evidence }): ReactNode {
  const [length, setLength] = useState(FIRST_CHARACTERS);
  return (
    <>
      <Text text={cut(text, length)} />
      <More left={text.length - length} noun="character" onClick={() => setLength(length * GROWTH)} />
    </>
  );
}

export function Code({ text }: { text: string }): ReactNode {
  return (
    <pre className="details-code">
      <LongText text={text} as={Coloured} />
    </pre>
  );
}

/** The start of a list of any length, and the button that shows more of it. */
export function useFirst<T>(items: T[], noun: string): [first: T[], more: ReactNode] {
  const [most, setMost] = useState(FIRST_ITEMS);
  const more = <More left={items.length - most} noun={noun} onClick={() => setMost(most * GROWTH)} />;
  return [items.slice(0, most), more];
}

/** Leaves out those without a value. */
export function Facts({ facts }: { facts: Fact[] }): ReactNode {
  const known = facts.filter(([, value]) => value !== undefined);
  const [first, more] = useFirst(known, "item");
  return (
    <>
      <dl className="details-facts">
        {first.map(([name, value = ""], index) => (
          <div key={index}>
            <dt>
              <LongText text={name} />
            </dt>
            <dd>
              <LongText text={value} />
            </dd>
          </div>
        ))}
      </dl>
      {more}
    </>
  );
}

export function Part({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <div className="details-part" role="group" aria-label={title}>
      <h3>{title}</h3>
      {children}
    </div>
  );
}

/** Written out only once it is opened. */
export function RawJson({ value }: { value: unknown }): ReactNode {
  const [isOpen, setOpen] = useState(false);
  return (
    <details className="details-part" onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>Raw JSON</summary>
      {isOpen && <Code text={JSON.stringify(value ?? null, null, 2)} />}
    </details>
  );
}
