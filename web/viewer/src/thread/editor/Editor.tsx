import "./Editor.css";
import type { Mark } from "@playhead/client";
import { useIsMutating, useQuery } from "@tanstack/react-query";
import { Circle, Eraser, MapPin, Pencil, Undo2 } from "lucide-react";
import { type ReactNode, useId, useRef, useState } from "react";
import { useAction } from "../../api";
import { CancelButton, counted, Dialog, Failure, Loading } from "../../ui";
import { Board, type Tool } from "./Board";
import { type Drawing, MOST_MARKS, type Pin, pngOf } from "./drawing";
import type { Revision } from "./uploads";
import { useEscapeGuard } from "./useEscapeGuard";

export interface Start {
  image: Blob;
  /** Those that can be taken off. */
  marks: Mark[];
  pins: Pin[];
}

interface Props {
  title: string;
  load: () => Promise<Start>;
  nextNumber: number;
  onSave: (revision: Revision, isChanged: boolean) => Promise<unknown>;
  onClose: () => void;
}

/** The server's limit. */
const LONGEST_COMMENT = 4000;

const SAVING = { mutationKey: ["editor"] };

const TOOLS = [
  ["point", "Point", MapPin],
  ["pencil", "Pencil", Pencil],
  ["ellipse", "Circle", Circle],
] as const;

export function Editor({ title, load, ...props }: Props): ReactNode {
  const { data, error } = useQuery({
    queryKey: ["editor", useId()],
    queryFn: async () => {
      const start = await load();
      return { ...start, bitmap: await createImageBitmap(start.image) };
    },
    gcTime: 0,
    staleTime: Infinity,
  });
  const isSaving = useIsMutating(SAVING) > 0;
  return (
    <Dialog title={title} className="media-dialog" isBusy={isSaving} onClose={props.onClose}>
      {data ? <Tools start={data} {...props} /> : error ? <Failure error={error} /> : <Loading />}
    </Dialog>
  );
}

function Tools(props: Omit<Props, "title" | "load"> & { start: Start & { bitmap: ImageBitmap } }): ReactNode {
  const { start, nextNumber, onSave, onClose } = props;
  const [tool, setTool] = useState<Tool>("point");
  const [body, setBody] = useState("");
  // Each mark of an earlier revision is a step, so that Undo reaches those too.
  const [steps, setSteps] = useState<Drawing[]>(() =>
    start.marks.map((_, last) => ({ marks: start.marks.slice(0, last + 1) })),
  );
  const { marks, point }: Drawing = steps.at(-1) ?? { marks: [] };
  const comment = useRef<HTMLTextAreaElement>(null);
  const pinsWith = (number: number): Pin[] => (point ? [...start.pins, { ...point, number }] : start.pins);
  const isChanged = point !== undefined || JSON.stringify(marks) !== JSON.stringify(start.marks);
  const isLeaving = useEscapeGuard(isChanged || body !== "");

  const save = useAction({
    ...SAVING,
    mutationFn: async () => {
      if (point && !body.trim()) throw new Error("Write a comment for the point, or undo it.");
      if (!point && body.trim()) throw new Error("Place a point for the comment, with the Point tool.");
      if (body.length > LONGEST_COMMENT)
        throw new Error(`A comment takes up to ${counted(LONGEST_COMMENT, "character")}.`);
      if (marks.length > MOST_MARKS) throw new Error(`An image takes up to ${MOST_MARKS} marks. Undo some.`);
      const draw = (number: number): Promise<Blob> => pngOf(start.bitmap, marks, pinsWith(number));
      await onSave({ draw, markup: marks, point: point && { ...point, body } }, isChanged);
    },
    onSuccess: onClose,
  });
  // What is drawn while it is being saved would be lost.
  const change = (next: Drawing): void => void (save.isPending || setSteps([...steps, next]));
  const undo = (): void => void (save.isPending || setSteps(steps.slice(0, -1)));

  return (
    <>
      <div className="row">
        {TOOLS.map(([id, name, Icon]) => (
          <button key={id} type="button" className="button" aria-pressed={id === tool} onClick={() => setTool(id)}>
            <Icon />
            {name}
          </button>
        ))}
        <button type="button" className="button quiet" aria-disabled={steps.length === 0} onClick={undo}>
          <Undo2 />
          Undo
        </button>
        <button
          type="button"
          className="button quiet"
          aria-disabled={marks.length === 0}
          onClick={() => marks.length > 0 && change({ marks: [], point })}
        >
          <Eraser />
          Clear marks
        </button>
        <span id="editor-keys" className="muted thread-small editor-keys">
          Arrows move, faster with Shift. Enter places a point, or starts and ends a mark.
        </span>
      </div>
      <Board
        image={start.bitmap}
        marks={marks}
        pins={pinsWith(nextNumber)}
        tool={tool}
        onMark={(mark) => change({ marks: [...marks, mark], point })}
        onPoint={(place) => {
          change({ marks, point: place });
          comment.current?.focus();
        }}
        onUndo={undo}
      />
      <textarea
        ref={comment}
        className="field editor-comment"
        rows={2}
        aria-label="Comment"
        placeholder="Place a point, and say what is wrong there"
        value={body}
        readOnly={save.isPending}
        onChange={(event) => setBody(event.target.value)}
      />
      <Failure error={save.error} />
      <div className="row end">
        <span role="status" className="muted thread-small">
          {isLeaving && "This is not saved. Escape again discards it."}
        </span>
        <CancelButton isBusy={save.isPending} onCancel={onClose} />
        <button type="button" className="button primary" aria-disabled={save.isPending} onClick={() => save.mutate()}>
          Save
        </button>
      </div>
    </>
  );
}
