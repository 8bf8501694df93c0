import type { ReactNode } from "react";

export function Tags({ tags }: { tags: Record<string, string> }): ReactNode {
  return Object.entries(tags).map(([name, value]) => <span key={name} className="badge">{`${name}=${value}`}</span>);
}
