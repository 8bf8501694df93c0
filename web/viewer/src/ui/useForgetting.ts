import { useQueryClient } from "@tanstack/react-query";
import { useEffect } from "react";

/** For what follows an erasure: the lists of other pages would show the erased things for a moment. */
export function useForgetting(): void {
  const queries = useQueryClient();
  useEffect(() => queries.removeQueries({ type: "inactive" }), [queries]);
}
