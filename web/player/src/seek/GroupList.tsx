import { type ReactNode, useMemo, useState } from "react";
import { Choice } from "../Choice";
import { Evidence } from "../Evidence";
import { moveFocus } from "../focus";
import { formatCount, formatTime } from "../model/format";
import { type Group, KIND_NAMES, type Mark, type MarkKind, markText } from "../model/markers";
import { pageAround } from "../model/paging";
import { Paging } from "../Paging";
import "./GroupList.css";

const PAGE_SIZE = 50;

export function GroupList({ group, onChoose }: { group: Group; onChoose: (mark: Mark) => void }): ReactNode {
  const [kind, setKind] = useState<MarkKind | "all">("all");
  const [index, setIndex] = useState(0);
  const marks = useMemo(() => group.marks.filter((mark) => kind === "all" || mark.kind === kind), [group, kind]);
  const page = pageAround(index, marks.length, PAGE_SIZE);
  const kinds = group.counts.map(([value, count]) => ({ value, name: `${KIND_NAMES[value]} ${formatCount(count)}` }));
  const narrow = (chosen: typeof kind): void => {
    setKind(chosen);
    setIndex(0);
  };
  return (
    <>
      {kinds.length > 1 && (
        <div className="group-list-bar">
          <Choice label="Kind" options={[{ value: "all", name: "All" }, ...kinds]} value={kind} onChange={narrow} />
        </div>
      )}
      <ol key={`${kind} ${page.from}`} className="group-list" onKeyDown={(event) => moveFocus(event, "button", "down")}>
        {marks.slice(page.from, page.to).map((mark, place) => (
          <li key={place}>
            <button type="button" onClick={() => onChoose(mark)}>
              <span className="player-dot" data-kind={mark.kind} />
              <span className="visually-hidden">{KIND_NAMES[mark.kind]}: </span>
              <span className="player-line">
                <Evidence text={markText(mark)} />
              </span>{" "}
              <span className="player-range muted">{formatTime(mark.atMs)}</span>
            </button>
          </li>
        ))}
      </ol>
      {marks.length > PAGE_SIZE && (
        <div className="group-list-bar">
          <Paging page={page} onTurn={setIndex} />
        </div>
      )}
    </>
  );
}
