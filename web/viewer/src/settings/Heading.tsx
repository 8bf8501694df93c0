import type { ReactNode } from "react";
import { SETTINGS } from "../shell/sections";

interface Props {
  of: keyof typeof SETTINGS;
  about: ReactNode;
  /** Its buttons. */
  children?: ReactNode;
}

export function Heading({ of, about, children }: Props): ReactNode {
  return (
    <div className="settings-heading">
      <div>
        <h2>{SETTINGS[of].name}</h2>
        <p className="muted">{about}</p>
      </div>
      {children}
    </div>
  );
}
