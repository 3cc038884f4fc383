import { TriangleAlert } from "lucide-react";
import { use } from "react";
import type { MemoryOrigin } from "../../../api/inspection";
import { formatExactTime, formatMinute } from "../../../ui/format";
import { StepLink } from "../StepLink";
import { Surroundings } from "../surroundings";
import styles from "./kinds.module.css";

interface Props {
  write: MemoryOrigin | null;
  /** What the write is to this step: the source of what it read, or the one before it. */
  of: "read" | "change";
}

export function WriteOrigin({ write, of }: Props) {
  const { conversationId } = use(Surroundings);
  if (!write) {
    return (
      <p className={styles.origin}>
        {of === "read" ? "No write of this was recorded." : "No earlier write was recorded."}
      </p>
    );
  }
  const isHere = write.conversation_id === conversationId;
  return (
    <p className={styles.origin}>
      <StepLink eventId={write.event_id} conversationId={write.conversation_id}>
        {of === "read" ? "Go to the write" : "Go to the earlier write"}
      </StepLink>
      <span title={formatExactTime(write.time)}>
        in {isHere ? "this" : "another"} conversation, {formatMinute(write.time)}
      </span>
      {of === "read" && !write.is_same_content && <Warning>Its content differs from what was read</Warning>}
      {write.is_other_end_user && <Warning>Written for another end user</Warning>}
    </p>
  );
}

function Warning({ children }: { children: string }) {
  return (
    <span className="badge" data-tone="warning">
      <TriangleAlert /> {children}
    </span>
  );
}
