import styles from "./annotations.module.css";
import { Thumbs } from "./Feedback";
import { Notes } from "./Notes";
import { ScoreList } from "./ScoreList";
import { useRights } from "./useAnnotations";

export function StepAnnotations(target: { conversationId: string; eventId: string }) {
  if (!useRights().mayRead) return null;
  return (
    <div key={target.eventId} className={styles.step}>
      <Notes {...target} />
      <ScoreList {...target} actions={<Thumbs {...target} />} />
    </div>
  );
}
