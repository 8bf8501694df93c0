import { Download } from "lucide-react";
import type { ReactNode } from "react";

interface Props {
  /** The mutation that fetches the file and saves it. */
  saving: { isPending: boolean; mutate: () => void };
  children: ReactNode;
}

export function SaveButton({ saving, children }: Props): ReactNode {
  return (
    <button
      type="button"
      className="button"
      aria-disabled={saving.isPending}
      onClick={() => saving.isPending || saving.mutate()}
    >
      <Download />
      {children}
    </button>
  );
}
