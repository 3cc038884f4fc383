import { MessageSquareText } from "lucide-react";
import type { Conversation } from "../../api/types";
import { plural } from "../../ui/format";
import { Popover } from "../../ui/Popover";
import type { Outline } from "../replay/outline";
import { AllAnnotations } from "./AllAnnotations";
import styles from "./annotations.module.css";
import { Thumbs } from "./Feedback";
import { Tags } from "./Tags";
import { useNotes, useRights, useScores } from "./useAnnotations";

/** One row, for the replay's header. */
export function ConversationAnnotations({ conversation, outline }: { conversation: Conversation; outline: Outline }) {
  const notes = useNotes(conversation.id).data?.length;
  const scores = useScores(conversation.id).data?.length;
  if (!useRights().mayRead) return null;
  const counts = [notes && plural(notes, "note"), scores && plural(scores, "score")].filter(Boolean);
  const trigger = (
    <>
      <MessageSquareText /> {counts.join(", ") || "Notes and scores"}
    </>
  );
  return (
    <div key={conversation.id} className={styles.row}>
      <Thumbs conversationId={conversation.id} eventId={null} />
      <Popover label="Notes and scores" trigger={trigger} triggerClass={`button small quiet ${styles.opensWide}`}>
        {(close) => <AllAnnotations conversationId={conversation.id} outline={outline} onLeave={close} />}
      </Popover>
      <Tags conversation={conversation} />
    </div>
  );
}
