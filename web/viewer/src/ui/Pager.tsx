import { ChevronLeft, ChevronRight } from "lucide-react";
import type { ReactNode } from "react";
import { useHistoryState } from "wouter/use-browser-location";
import { setParameters, useParameters } from "./address";

interface Steps {
  onPrevious?: () => void;
  onNext?: () => void;
  children?: ReactNode;
}

/** A button that leads nowhere keeps the focus, which a disabled one would lose. */
export function PagerButtons({ onPrevious, onNext, children }: Steps): ReactNode {
  return (
    <div className="row spread">
      <span className="muted" role="status">
        {children}
      </span>
      {(onPrevious ?? onNext) && (
        <div className="row">
          <button type="button" className="button" aria-disabled={!onPrevious} onClick={onPrevious}>
            <ChevronLeft />
            Previous
          </button>
          <button type="button" className="button" aria-disabled={!onNext} onClick={onNext}>
            Next
            <ChevronRight />
          </button>
        </div>
      )}
    </div>
  );
}

interface Props {
  next: string | number | null;
  /** The page that is shown is not yet the one in the address. */
  isBusy: boolean;
  children?: ReactNode;
}

/** Pages by `after` in the address. A cursor only leads on, so the way back is kept in the history. */
export function Pager({ next, isBusy, children }: Props): ReactNode {
  const after = useParameters().get("after");
  const trail = useHistoryState<{ trail?: string[] } | null>()?.trail ?? [];
  const turn = (after: string, trail: string[]): void => {
    setParameters({ after }, { trail });
    scrollTo(0, 0);
  };
  const back = (): void => turn(trail.at(-1) ?? "", trail.slice(0, -1));
  const on = (): void => turn(String(next), [...trail, after ?? ""]);
  return (
    <PagerButtons onPrevious={after ? back : undefined} onNext={next === null || isBusy ? undefined : on}>
      {isBusy ? "Loading…" : children}
    </PagerButtons>
  );
}

/** For a list whose cursor is a number. */
export function useNumericCursor(): number | undefined {
  const after = Number(useParameters().get("after"));
  return Number.isSafeInteger(after) && after > 0 ? after : undefined;
}
