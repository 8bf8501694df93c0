import "./Loading.css";
import { LoaderCircle } from "lucide-react";
import type { ReactNode } from "react";

export function Loading({ children = "Loading…" }: { children?: ReactNode }): ReactNode {
  return (
    <p role="status" className="loading muted">
      <LoaderCircle />
      {children}
    </p>
  );
}
