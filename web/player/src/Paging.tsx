import { ChevronLeft, ChevronRight } from "lucide-react";
import type { ReactNode } from "react";
import { formatCount } from "./model/format";
import type { Page } from "./model/paging";

/** `onTurn` is given the index of the nearest item on the other page. */
export function Paging({ page, onTurn }: { page: Page; onTurn: (index: number) => void }): ReactNode {
  const { from, to, count } = page;
  const turn = (index: number): object => {
    const isThere = index >= 0 && index < count;
    return { "aria-disabled": !isThere, onClick: () => isThere && onTurn(index) };
  };
  return (
    <>
      <button type="button" className="button quiet" {...turn(from - 1)}>
        <ChevronLeft />
        Earlier
      </button>
      <button type="button" className="button quiet" {...turn(to)}>
        Later
        <ChevronRight />
      </button>
      {count > 0 && (
        <span className="player-range muted">
          {formatCount(from + 1)}–{formatCount(to)} of {formatCount(count)}
        </span>
      )}
    </>
  );
}
