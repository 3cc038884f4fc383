import { useMemo } from "react";
import { useNotes } from "./useAnnotations";

/** The ids of the steps that have a note. For an analyst there are none, and nothing is asked for. */
export function useNotedEvents(conversationId: string): ReadonlySet<string> {
  const { data: notes } = useNotes(conversationId);
  return useMemo(() => new Set(notes?.flatMap(({ event_id }) => event_id ?? [])), [notes]);
}
