import { type ReactNode, useEffect, useRef } from "react";
import { useSize, useStore } from "../hooks";
import type { ReplayDriver } from "../replay/driver";
import { SHELL } from "../replay/shell";

export function ReplayView({ driver }: { driver: ReplayDriver }): ReactNode {
  const holder = useRef<HTMLDivElement>(null);
  const detach = useRef<() => void>(undefined);
  const room = useSize(holder);
  const size = useStore(driver, (state) => state.size);
  useEffect(() => () => detach.current?.(), []);
  const scale = size ? Math.min(room.width / size.width, room.height / size.height, 1) : 0;
  return (
    <div ref={holder} className="stage-replay" data-built={size && ""}>
      <iframe
        title="Replay"
        sandbox="allow-same-origin"
        srcDoc={SHELL}
        inert
        style={{ ...size, scale }}
        onLoad={({ currentTarget: { contentDocument } }) => {
          detach.current?.();
          // Only the shell has the policy. Some browsers load an empty document before it.
          detach.current = contentDocument?.URL === "about:srcdoc" ? driver.attach(contentDocument.body) : undefined;
        }}
      />
    </div>
  );
}
