import { ThumbsDown, ThumbsUp } from "lucide-react";
import { addScore, deleteScore, FEEDBACK } from "../../api/annotations";
import { formatCount } from "../../ui/format";
import styles from "./annotations.module.css";
import { about, countFeedback, type Verdict, verdictOf } from "./scores";
import { Trouble } from "./Trouble";
import { type Target, useChange, useRights, useScores } from "./useAnnotations";

export const VERDICTS = {
  good: { word: "Good", value: 1, tone: "success", Icon: ThumbsUp },
  bad: { word: "Bad", value: 0, tone: "danger", Icon: ThumbsDown },
};
const BOTH: Verdict[] = ["good", "bad"];

export function FeedbackBadges({ counts }: { counts: Record<Verdict, number> }) {
  return BOTH.filter((verdict) => counts[verdict] > 0).map((verdict) => {
    const { word, tone, Icon } = VERDICTS[verdict];
    return (
      <span key={verdict} className="badge" data-tone={tone}>
        <Icon role="img" aria-label={`${word} feedback`} /> {formatCount(counts[verdict])}
      </span>
    );
  });
}

/** Pressing one's own again takes it back. A conversation's counts include its steps', as in the list. */
export function Thumbs({ conversationId, eventId }: Target) {
  const { data: scores = [], isPending } = useScores(conversationId);
  const onTarget = about(eventId, scores);
  const counts = countFeedback(eventId === null ? scores : onTarget);
  const own = onTarget.find((score) => score.is_own && score.source === "ui" && verdictOf(score));
  const ownVerdict = own && verdictOf(own);
  const giving = useChange(conversationId, "scores", (verdict: Verdict) =>
    own && verdict === ownVerdict
      ? deleteScore(own.id)
      : addScore(conversationId, { name: FEEDBACK, value: VERDICTS[verdict].value, event_id: eventId }),
  );

  if (!useRights().mayWrite) return <FeedbackBadges counts={counts} />;
  return (
    <div className={styles.thumbs}>
      {BOTH.map((verdict) => {
        const { word, tone, Icon } = VERDICTS[verdict];
        const name = `${word} ${eventId ? "step" : "conversation"}`;
        return (
          <button
            key={verdict}
            type="button"
            className="button small quiet"
            data-tone={tone}
            title={name}
            aria-pressed={verdict === ownVerdict}
            onClick={() => isPending || giving.isPending || giving.mutate(verdict)}
          >
            <Icon role="img" aria-label={name} /> {counts[verdict] > 0 && formatCount(counts[verdict])}
          </button>
        );
      })}
      <Trouble outcome="Not saved" error={giving.error} />
    </div>
  );
}
