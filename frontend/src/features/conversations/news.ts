import type { Conversation } from "../../api/types";

type Row = Pick<Conversation, "id" | "event_count">;

/** How many of the latest conversations are not on screen, or have grown since they were put there. */
export function countNews(shown: Row[], latest: Row[]): number {
  const stepsShown = new Map(shown.map(({ id, event_count }) => [id, event_count]));
  return latest.filter(({ id, event_count }) => stepsShown.get(id) !== event_count).length;
}
