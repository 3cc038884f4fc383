import { useCallback, useEffect, useEffectEvent, useState } from "react";
import type { Outline } from "../replay/outline";
import type { Address } from "./address";

const REST_MS = 140;
/** A leap further than this replaces all of a view's rows, which is too slow to do for every frame. */
const LEAP = { steps: 4, everyMs: 120 };

/**
 * Where the playhead is, where the views have followed it to, and which event the inspector shows. They differ while
 * steps are only being passed, as in a drag, so that a payload is not fetched for each.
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

  const current = stepOf.get(eventId);
  const [followedId, setFollowedId] = useState(eventId);
  const followed = stepOf.get(followedId);
  const isBehind = eventId === passedId && Math.abs((current?.index ?? 0) - (followed?.index ?? 0)) > LEAP.steps;
  if (!isBehind && followedId !== eventId) setFollowedId(eventId);
  const catchUp = useEffectEvent(() => setFollowedId(eventId));
  useEffect(() => {
    if (!isBehind) return;
    const timer = setInterval(catchUp, LEAP.everyMs);
    return () => clearInterval(timer);
  }, [isBehind]);

  const moveTo = useCallback(
    (step: string, isPassing = false) => {
      setPassedId(isPassing ? step : null);
      change({ step });
    },
    [change],
  );
  return { current, followed, shownId, isPassing: shownId !== eventId, moveTo };
}
