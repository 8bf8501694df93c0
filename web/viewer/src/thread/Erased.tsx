import "./Erased.css";
import type { Erasure } from "@playhead/client";
import { type ReactNode, useEffect, useRef } from "react";
import { Link } from "wouter";
import { Receipt, useTitle } from "../ui";
import { useForgetting } from "../ui/useForgetting";

interface Props {
  erasure: Erasure;
  threadId: string;
  onBack: () => void;
}

export function Erased({ erasure, threadId, onBack }: Props): ReactNode {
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
      {erasure.threads.includes(threadId) ? (
        <Link href="/threads">Back to the threads</Link>
      ) : (
        <Link href={`/threads/${threadId}`} onClick={onBack}>
          Back to the thread
        </Link>
      )}
    </div>
  );
}
