import type { ReactNode } from "react";
import { Failure } from "./Failure";
import { Loading } from "./Loading";

interface Props<T> {
  query: { data: T | undefined; error: unknown };
  children: (data: T) => ReactNode;
}

/** If a later read fails, its error stands above what was read before. */
export function Loaded<T>({ query: { data, error }, children }: Props<T>): ReactNode {
  return (
    <>
      <Failure error={error} />
      {data === undefined ? !error && <Loading /> : children(data)}
    </>
  );
}
