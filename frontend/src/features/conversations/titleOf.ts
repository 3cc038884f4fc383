import type { Conversation } from "../../api/types";

/** There is no first message where none was recorded, or where the member may not read it. */
export function titleOf({ title, id }: Conversation): string {
  return title?.trim() || `Conversation ${id.slice(0, 8)}`;
}
