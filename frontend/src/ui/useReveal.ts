import { useEffect, useEffectEvent } from "react";

/** Calls `reveal` only when `place` changes: steps that arrive must not pull a view from under its reader. */
export function useReveal(place: string | undefined, reveal: () => void): void {
  const onMove = useEffectEvent(reveal);
  useEffect(() => {
    if (place !== undefined) onMove();
  }, [place]);
}
