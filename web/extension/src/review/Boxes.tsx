import type { Size } from "@playhead/recording";
import { X } from "lucide-react";
import { type CSSProperties, type KeyboardEvent, type PointerEvent, type ReactNode, useRef } from "react";
import { type Box, clamp, type Edits } from "../video/edits";
import { drag } from "./drag";
import "./Boxes.css";

const SMALLEST = 0.01;
const STEP = 0.01;
const ARROWS: Record<string, [number, number]> = {
  ArrowLeft: [-STEP, 0],
  ArrowRight: [STEP, 0],
  ArrowUp: [0, -STEP],
  ArrowDown: [0, STEP],
};

function moved(box: Box, right: number, down: number): Box {
  return { ...box, x: clamp(box.x + right, 0, 1 - box.width), y: clamp(box.y + down, 0, 1 - box.height) };
}

function resized(box: Box, right: number, down: number): Box {
  return {
    ...box,
    width: clamp(box.width + right, SMALLEST, 1 - box.x),
    height: clamp(box.height + down, SMALLEST, 1 - box.y),
  };
}

export function Boxes({
  edits,
  video,
  onChange,
}: {
  edits: Edits;
  video: Size;
  onChange(edits: Edits): void;
}): ReactNode {
  const picture = useRef<HTMLDivElement>(null);
  const put = (index: number, ...box: Box[]): void =>
    onChange({ ...edits, boxes: edits.boxes.toSpliced(index, 1, ...box) });
  const draw = (press: PointerEvent): void =>
    drag(press, picture.current, (now, start) => {
      const [width, height] = [Math.abs(now.x - start.x), Math.abs(now.y - start.y)];
      if (width < SMALLEST || height < SMALLEST) return;
      put(edits.boxes.length, { x: Math.min(now.x, start.x), y: Math.min(now.y, start.y), width, height });
    });

  const boxOf = (box: Box, index: number): ReactNode => {
    const dragging = (change: typeof moved) => (press: PointerEvent) =>
      drag(press, picture.current, (now, start) => put(index, change(box, now.x - start.x, now.y - start.y)));
    const onKeyDown = (event: KeyboardEvent): void => {
      const arrow = ARROWS[event.key];
      if (!arrow) return;
      event.preventDefault();
      put(index, (event.shiftKey ? resized : moved)(box, ...arrow));
    };
    const [left, top, width, height] = [box.x, box.y, box.width, box.height].map((part) => `${100 * part}%`);
    return (
      <div
        key={index}
        className="boxes-box"
        style={{ left, top, width, height }}
        role="group"
        tabIndex={0}
        aria-label={`Box ${index + 1}`}
        title="Arrow keys move it, and with Shift resize it"
        onKeyDown={onKeyDown}
        onPointerDown={dragging(moved)}
      >
        <button
          type="button"
          aria-label={`Remove box ${index + 1}`}
          onPointerDown={(press) => press.stopPropagation()}
          onClick={() => put(index)}
        >
          <X />
        </button>
        <span className="boxes-corner" onPointerDown={dragging(resized)} />
      </div>
    );
  };
  return (
    <div className="boxes">
      <div
        ref={picture}
        className="boxes-picture"
        role="group"
        aria-label="Areas to black out"
        style={{ "--ratio": video.width / video.height } as CSSProperties}
        onPointerDown={draw}
      >
        {edits.boxes.map(boxOf)}
      </div>
    </div>
  );
}
