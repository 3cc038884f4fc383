import { about } from "./scores";
import { useNotes, useScores } from "./useAnnotations";

/** How many notes and scores a step has. */
export function useAnnotationCount(conversationId: string, eventId: string): number {
  const { data: notes = [] } = useNotes(conversationId);
  const { data: scores = [] } = useScores(conversationId);
  return about(eventId, notes).length + about(eventId, scores).length;
}
