import type { Erasure } from "@playhead/client";
import { type ReactNode, useState } from "react";
import { Link } from "wouter";
import { isRefusal } from "../api/queryClient";
import { Erased } from "../thread/Erased";
import { Unavailable } from "../thread/Unavailable";
import { Loading } from "../ui";
import { sessionInAddress } from "./address";
import { SessionReview } from "./SessionReview";
import { type SessionTarget, useSessionDetail } from "./useSessionDetail";

interface Props {
  target: SessionTarget;
  isShared: boolean;
  onErased: (erasure: Erasure) => void;
}

export function SessionPage(): ReactNode {
  const [name] = useState(sessionInAddress);
  const [erasure, setErasure] = useState<Erasure>();
  if (!name) return <Unavailable what="session" error={new Error("The address is not whole.")} />;
  if (!erasure) return <SessionView target={name} isShared={false} onErased={setErasure} />;
  return (
    <Erased erasure={erasure}>
      <Link href="/sessions">Back to the sessions</Link>
    </Erased>
  );
}

export function SessionView({ target, ...props }: Props): ReactNode {
  const [isNearEnd, setNearEnd] = useState(true);
  const { data, error } = useSessionDetail(target, isNearEnd);
  if (error && (isRefusal(error) || !data)) {
    return <Unavailable what={props.isShared ? "link" : "session"} error={error} />;
  }
  return data ? <SessionReview detail={data} error={error} onNearEnd={setNearEnd} {...props} /> : <Loading />;
}
