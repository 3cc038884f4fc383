import type { Hold } from "../../api/holds";
import { plural } from "../../ui/format";

type Held = Pick<Hold, "id" | "conversation_id" | "is_erasure_waiting">;

/** What follows from releasing `hold`, which is one of `holds`. */
export function describeRelease(hold: Held, holds: Held[]): string {
  const others = holds.filter(({ id, conversation_id }) => conversation_id === hold.conversation_id && id !== hold.id);
  if (others.length > 0) {
    const waiting = hold.is_erasure_waiting ? " An erasure is waiting, and goes ahead when the last is released." : "";
    return `The conversation stays under ${plural(others.length, "other hold")}.${waiting}`;
  }
  return hold.is_erasure_waiting
    ? "An erasure is waiting on this hold. Releasing it erases the conversation, which cannot be undone."
    : "This is its last hold. Unless it is pinned, whatever is past retention is deleted shortly.";
}
