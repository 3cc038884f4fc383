import type { ConversationPage } from "../../../api/types";
import { plural } from "../../../ui/format";

export type PageOfSearch = Pick<ConversationPage, "unsearched">;

/** Once for each cause, however many pages met it. */
export function describeUnsearched(pages: PageOfSearch[]): string[] {
  const counts = new Map<string, number>();
  for (const { cause, conversations } of pages.flatMap(({ unsearched }) => unsearched)) {
    counts.set(cause, (counts.get(cause) ?? 0) + conversations);
  }
  return [...counts].map(([cause, count]) => `${plural(count, "conversation")} could not be searched. ${cause}`);
}
