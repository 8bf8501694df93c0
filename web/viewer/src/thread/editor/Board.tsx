import type { Mark } from "@playhead/client";
import { type KeyboardEvent, type MouseEvent, type ReactNode, useEffect, useRef, useState } from "react";
import type { Place } from "../points";
import { extended, paint, type Pin } from "./drawing";

export type Tool = Mark["tool"] | "point";

interface Props {
  image: ImageBitmap;
  marks: Mark[];
  pins: Pin[];
  tool: Tool;
  onMark: (mark: Mark) => void;
  onPoint: (place: Place) => void;
  onUndo: () => void;
}

const ARROWS: Record<string, [number, number]> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

function placeAt(x: number, y: number): Place {
  const fraction = (value: number): number => Math.round(Math.min(1, Math.max(0, value)) * 1e4) / 1e4;
  return { x: fraction(x), y: fraction(y) };
}

function placeOf({ clientX, clientY, currentTarget }: MouseEvent): Place {
  const { left, top, width, height } = currentTarget.getBoundingClientRect();
  return placeAt((clientX - left) / width, (clientY - top) / height);
}

export function Board({ image, marks, pins, tool, onMark, onPoint, onUndo }: Props): ReactNode {
  const canvas = useRef<HTMLCanvasElement>(null);
  const [unfinished, setUnfinished] = useState<Mark>();
  const [cursor, setCursor] = useState<Place>({ x: 0.5, y: 0.5 });

  useEffect(() => canvas.current?.focus(), []);
  useEffect(() => {
    if (canvas.current) paint(canvas.current, image, unfinished ? [...marks, unfinished] : marks, pins);
  }, [image, marks, pins, unfinished]);

  function begin(place: Place): void {
    if (tool === "point") onPoint(place);
    else setUnfinished({ tool, points: [place] });
  }

  function move(place: Place): void {
    setUnfinished((mark) => mark && extended(mark, place));
  }

  function finish(place?: Place): void {
    const mark = unfinished && place ? extended(unfinished, place) : unfinished;
    const [first] = mark?.points ?? [];
    if (mark?.points.some(({ x, y }) => x !== first?.x || y !== first?.y)) onMark(mark);
    setUnfinished(undefined);
  }

  function onKeyDown(event: KeyboardEvent): void {
    const arrow = ARROWS[event.key];
    if (arrow) {
      const step = event.shiftKey ? 0.1 : 0.01;
      const place = placeAt(cursor.x + arrow[0] * step, cursor.y + arrow[1] * step);
      setCursor(place);
      move(place);
    } else if (event.key === "Escape" && unfinished) setUnfinished(undefined);
    else if (event.key === "z" && (event.ctrlKey || event.metaKey)) onUndo();
    else if (event.key !== "Enter" && event.key !== " ") return;
    else if (unfinished) finish();
    else begin(cursor);
    event.preventDefault();
  }

  return (
    <div className="editor-board">
      <canvas
        ref={canvas}
        width={image.width}
        height={image.height}
        role="application"
        aria-label="Image to annotate"
        aria-describedby="editor-keys"
        tabIndex={0}
        onKeyDown={onKeyDown}
        onBlur={() => finish()}
        onPointerDown={(event) => {
          // A point is placed by the click, after which the focus can go to its comment.
          if (event.button !== 0 || tool === "point") return;
          event.currentTarget.setPointerCapture(event.pointerId);
          begin(placeOf(event));
        }}
        onPointerMove={(event) => event.buttons === 1 && move(placeOf(event))}
        onPointerUp={(event) => finish(placeOf(event))}
        onClick={(event) => tool === "point" && onPoint(placeOf(event))}
        onPointerCancel={() => setUnfinished(undefined)}
      />
      <span className="editor-cursor" style={{ left: `${cursor.x * 100}%`, top: `${cursor.y * 100}%` }} />
    </div>
  );
}
