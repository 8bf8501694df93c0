import "./Empty.css";
import type { ReactNode } from "react";

export function Empty({ title, children }: { title: string; children?: ReactNode }): ReactNode {
  return (
    <div className="empty-state card">
      <h2>{title}</h2>
      {children && <p className="muted">{children}</p>}
    </div>
  );
}
