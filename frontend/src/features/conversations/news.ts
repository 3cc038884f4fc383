import type { Conversation } from "../../api/types";

type Row = Pick<Conversation, "id" | "event_count">;

/** How many of the latest conversations are not on screen, or have grown since they were put there. */
export function countNews(shown: Row[], latest: Row[]): number {
  const stepsShown = new Map(shown.map(({ id, event_count }) => [id, event_count]));
  return latest.filter(({ id, event_count }) => stepsShown.get(id) !== event_count).length;
}

/** The rows on screen with the tags and feedback that they have now. That moves no row, so it need not wait. */
export function withLatestAnnotations<Listed extends Conversation>(shown: Listed[], latest: Listed[]): Listed[] {
  const fresh = new Map(latest.map((row) => [row.id, row]));
  return shown.map((row) => {
    const { tags, feedback } = fresh.get(row.id) ?? row;
    return tags === row.tags && feedback === row.feedback ? row : { ...row, tags, feedback };
  });
}
