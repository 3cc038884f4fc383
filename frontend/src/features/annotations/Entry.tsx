import { Trash2 } from "lucide-react";
import { type ReactNode, useRef, useState } from "react";
import { deleteNote, deleteScore, type Note, type Score } from "../../api/annotations";
import { Ago } from "../../ui/Ago";
import { formatExactTime } from "../../ui/format";
import { revealControls } from "../../ui/payload/controls";
import { Visible } from "../../ui/payload/Visible";
import styles from "./annotations.module.css";
import { Trouble } from "./Trouble";
import { useChange, useRights } from "./useAnnotations";

const SOURCES: Record<string, string> = { api: "API", sdk: "SDK", evaluation: "Evaluation", import: "Imported" };

interface Props {
  conversationId: string;
  item: Note | Score;
  /** A link to the step that it is about. */
  place: ReactNode;
  actions?: ReactNode;
  children: ReactNode;
}

/** A note or a score in a list, with who made it and when. */
export function Entry({ conversationId, item, place, actions, children }: Props) {
  const isNote = "text" in item;
  const { mayDelete } = useRights();
  const entry = useRef<HTMLLIElement>(null);
  const [isAsking, setAsking] = useState(false);
  const deletion = useChange(conversationId, isNote ? "notes" : "scores", isNote ? deleteNote : deleteScore);

  function confirm() {
    // The entry is about to go, and the focus would be lost with it.
    entry.current?.closest("section")?.focus({ preventScroll: true });
    setAsking(false);
    deletion.mutate(item.id);
  }

  return (
    <li ref={entry} className={styles.entry}>
      {place}
      {children}
      <div className={styles.byline}>
        {item.author && (
          <bdi className="one-line" title={revealControls(item.author)}>
            <Visible>{item.author}</Visible>
          </bdi>
        )}
        {item.source !== "ui" && <span className="badge">{SOURCES[item.source] ?? item.source}</span>}
        <Ago time={item.created_at} />
        {isNote && item.edited_at && <span title={formatExactTime(item.edited_at)}>edited</span>}
        <span className={styles.entryActions}>
          {!isAsking && actions}
          {isAsking && (
            <button type="button" className={`button small ${styles.danger}`} onClick={confirm}>
              Delete
            </button>
          )}
          {/* Last, so that a double click on the bin deletes nothing. */}
          {mayDelete(item) && (
            <button
              type="button"
              className={isAsking ? "button small" : "button small quiet square"}
              aria-label={isAsking ? undefined : `Delete ${isNote ? "note" : "score"}`}
              title={isAsking ? undefined : "Delete"}
              onClick={() => setAsking(!isAsking)}
            >
              {isAsking ? "Keep" : <Trash2 />}
            </button>
          )}
        </span>
      </div>
      <Trouble outcome="Not deleted" error={deletion.error} />
    </li>
  );
}
