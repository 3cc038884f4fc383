import { useEffect } from "react";

const TEXT_FIELD = "textarea, input:not([type=checkbox], [type=radio])";

/** Playing on would replace the field with the next step's, and what is typed would be taken for shortcuts. */
export function usePauseToType(pause: () => void): void {
  useEffect(() => {
    function pauseInField({ target }: FocusEvent) {
      // The player's own fields outlast a step, and a breakpoint can be set while it plays.
      if (target instanceof Element && target.matches(TEXT_FIELD) && !target.closest("[aria-label=Player]")) pause();
    }
    document.addEventListener("focusin", pauseInField);
    return () => document.removeEventListener("focusin", pauseInField);
  }, [pause]);
}
