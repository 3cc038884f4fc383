import { useEffect, useRef } from "react";

const START_HEIGHT = 110;

/** In a low window, scrolls the step's panel just far enough to show the start of an element. */
export function useStartInView<Target extends HTMLElement>(wanted: boolean) {
  const target = useRef<Target>(null);
  useEffect(() => {
    const panel = target.current?.closest("[role=tabpanel]");
    if (!wanted || !target.current || !panel) return;
    const hidden = target.current.getBoundingClientRect().top + START_HEIGHT - panel.getBoundingClientRect().bottom;
    if (hidden > 0) panel.scrollTop += hidden;
  }, [wanted]);
  return target;
}
