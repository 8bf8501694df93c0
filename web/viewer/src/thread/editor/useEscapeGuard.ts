import { useEffect, useState } from "react";

/** While there is unsaved work, one Escape does not close the dialog. Tells whether the next one will. */
export function useEscapeGuard(isUnsaved: boolean): boolean {
  const [isWarned, setWarned] = useState(false);
  useEffect(() => {
    if (!isUnsaved) return;
    function onKeyDown(event: KeyboardEvent): void {
      const warns = event.key === "Escape" && !event.defaultPrevented && (!isWarned || event.repeat);
      if (warns) event.preventDefault();
      setWarned(warns);
    }
    addEventListener("keydown", onKeyDown);
    return () => removeEventListener("keydown", onKeyDown);
  }, [isUnsaved, isWarned]);
  return isUnsaved && isWarned;
}
