import { Move } from "lucide-react";
import type { ReactNode } from "react";
import { mount } from "../ui/mount";
import { useStatus, worker } from "../ui/hooks";
import { Running } from "../ui/Running";
import "./dock.css";

const MOVE = "Move to the next corner";

function Dock(): ReactNode {
  const [status, refresh] = useStatus();
  return (
    <main>
      {status && (
        <Running status={status} refresh={refresh}>
          <button
            type="button"
            className="button quiet dock-move"
            aria-label={MOVE}
            title={MOVE}
            onClick={() => worker.moveDock()}
          >
            <Move />
          </button>
        </Running>
      )}
    </main>
  );
}

mount(<Dock />);
