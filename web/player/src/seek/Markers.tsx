import { type ReactNode, useMemo, useState } from "react";
import { Evidence } from "../Evidence";
import { moveFocus } from "../focus";
import { type Group, type Mark, groupLabel, groupMarks } from "../model/markers";
import type { Span } from "../model/sorted";
import { Popup } from "../Popup";
import { GroupList } from "./GroupList";
import { percentOf } from "./scale";
import "./Markers.css";

const SPACING_PX = 14;

interface Props {
  label: string;
  marks: Mark[] | undefined;
  whole: Span;
  /** In pixels. */
  width: number;
  onChoose: (mark: Mark) => void;
}

export function Markers({ label, marks, whole, width, onChoose }: Props): ReactNode {
  const places = Math.floor(width / SPACING_PX);
  const groups = useMemo(
    () => (marks && places ? groupMarks(marks, whole.toMs / places) : []),
    [marks, whole.toMs, places],
  );
  const labels = useMemo(() => groups.map(groupLabel), [groups]);
  const [tabStop, setTabStop] = useState(0);
  const [hinted, setHinted] = useState<number>();
  const [open, setOpen] = useState<{ group: Group; opener: HTMLElement }>();
  /** Over the marker, and shifted so that it stays within the bar. */
  const floating = ({ atMs }: Group): object => ({
    left: `${percentOf(atMs, whole)}%`,
    translate: `${-percentOf(atMs, whole)}%`,
  });
  const choose = (mark: Mark): void => {
    open?.opener.focus({ preventScroll: true });
    setOpen(undefined);
    setHinted(undefined);
    onChoose(mark);
  };
  const activate = (group: Group, opener: HTMLElement): void => {
    if (group.marks.length > 1) setOpen(open?.opener === opener ? undefined : { group, opener });
    else group.marks.forEach(choose);
  };
  const hint = hinted === undefined || open ? undefined : groups[hinted];
  return (
    <div className="markers">
      <div role="toolbar" aria-label={label} onKeyDown={(event) => moveFocus(event, "button", "across")}>
        {groups.map((group, index) => (
          <button
            key={index}
            type="button"
            className="marker"
            style={{ left: `${percentOf(group.atMs, whole)}%` }}
            tabIndex={index === Math.min(tabStop, groups.length - 1) ? 0 : -1}
            aria-label={labels[index]}
            aria-haspopup={group.marks.length > 1 ? "dialog" : undefined}
            onClick={(event) => activate(group, event.currentTarget)}
            onPointerEnter={() => setHinted(index)}
            onPointerLeave={() => setHinted(undefined)}
            onFocus={() => [setTabStop, setHinted].forEach((set) => set(index))}
            onBlur={() => setHinted(undefined)}
            onKeyDown={(event) => event.key === "Escape" && setHinted(undefined)}
          >
            {group.counts.map(([kind]) => (
              <span key={kind} data-kind={kind} style={{ gridRow: kind === "point" ? 1 : kind }} />
            ))}
          </button>
        ))}
      </div>
      {hint && (
        <p className="markers-hint" role="tooltip" style={floating(hint)}>
          <Evidence text={groupLabel(hint)} />
        </p>
      )}
      {open && (
        <Popup
          key={open.group.atMs}
          label={groupLabel(open.group)}
          className="markers-popup"
          style={floating(open.group)}
          opener={open.opener}
          onClose={() => setOpen(undefined)}
        >
          <GroupList group={open.group} onChoose={choose} />
        </Popup>
      )}
    </div>
  );
}
