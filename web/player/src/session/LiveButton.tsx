import { Radio } from "lucide-react";
import type { ReactNode } from "react";
import { useClock, useViewing } from "../hooks";

export function LiveButton({ isNearEnd }: { isNearEnd: boolean }): ReactNode {
  const { clock } = useViewing();
  const isLive = useClock(({ playing }) => playing) && isNearEnd;
  return (
    <button
      type="button"
      className="button quiet"
      title="Go to the end, and play what the visitor does next"
      aria-pressed={isLive}
      onClick={() => clock.goLive()}
    >
      <Radio />
      Live
    </button>
  );
}
