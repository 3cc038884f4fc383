import { useCallback, useEffect, useState } from "react";
import type { Outline } from "../replay/outline";
import type { Address } from "./address";

const REST_MS = 140;

/**
 * Where the playhead is, and which event the inspector shows. They differ while steps are only being passed, as in
 * a drag, so that a payload is not fetched for each.
 */
export function usePlayhead({ steps, stepOf }: Outline, named: string | null, change: (to: Partial<Address>) => void) {
  // Remembered, since a root that arrives late becomes the first step, and the reader must not be moved to it.
  const [openedAt] = useState(steps[0]?.id);
  const eventId = named ?? (stepOf.has(openedAt ?? "") ? openedAt : steps[0]?.id) ?? "";

  const [passedId, setPassedId] = useState<string | null>(null);
  const [shownId, setShownId] = useState(eventId);
  if (eventId !== passedId && eventId !== shownId) setShownId(eventId);
  useEffect(() => {
    if (passedId === null) return;
    const timer = setTimeout(() => setPassedId(null), REST_MS);
    return () => clearTimeout(timer);
  }, [passedId]);

  const moveTo = useCallback(
    (step: string, isPassing = false) => {
      setPassedId(isPassing ? step : null);
      change({ step });
    },
    [change],
  );
  return { current: stepOf.get(eventId), shownId, isPassing: shownId !== eventId, moveTo };
}
