import type { Conversation, Kind, Turn } from "../../api/types";
import type { Outline, Step } from "../replay/outline";

/** What every view that follows the playhead is given. It fills its parent, and scrolls by itself. */
export interface ViewProps {
  conversation: Conversation;
  turns: Turn[] | undefined;
  outline: Outline;
  /** Where the playhead is. Steps with a higher `index` have yet to happen. */
  current: Step | undefined;
  hiddenKinds: ReadonlySet<Kind>;
  onSelect: (eventId: string) => void;
}
