import "./Erased.css";
import type { Erasure } from "@playhead/client";
import { type ReactNode, useEffect, useRef } from "react";
import { Receipt, useTitle } from "../ui";
import { useForgetting } from "../ui/useForgetting";

interface Props {
  erasure: Erasure;
  /** The link that leads on. */
  children: ReactNode;
}

export function Erased({ erasure, children }: Props): ReactNode {
  useForgetting();
  const heading = useRef<HTMLHeadingElement>(null);
  useEffect(() => heading.current?.focus(), []);
  useTitle("Erasure");
  return (
    <div className="page erased">
      <h1 tabIndex={-1} ref={heading}>
        Erasure
      </h1>
      <div className="card">
        <Receipt erasure={erasure} />
      </div>
      {children}
    </div>
  );
}
