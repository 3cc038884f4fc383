import { useEffect, useState } from "react";
import type { Conversation } from "../../api/types";

const QUIET_MS = 60_000;

/** A guess, as nothing says that a conversation is over: it ran a moment ago, lacks a root, or has just grown. */
export function useIsLive({ event_count, end_time, tier, gaps }: Conversation): boolean {
  const [quietAt, setQuietAt] = useState(() =>
    Math.abs(Date.now() - Date.parse(end_time)) < QUIET_MS ? null : event_count,
  );
  useEffect(() => {
    const timer = setTimeout(() => setQuietAt(event_count), QUIET_MS);
    return () => clearTimeout(timer);
  }, [event_count]);
  return quietAt !== event_count || (tier === "hot" && gaps.some(({ code }) => code === "missing_parent"));
}
