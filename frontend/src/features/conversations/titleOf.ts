import type { Conversation } from "../../api/types";
import { revealControls } from "../../ui/payload/controls";

/** There is no first message where none was recorded, or where the member may not read it. */
export function titleOf({ title, id }: Conversation): string {
  return revealControls(title?.trim() ?? "") || `Conversation ${id.slice(0, 8)}`;
}
