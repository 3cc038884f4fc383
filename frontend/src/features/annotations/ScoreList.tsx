import type { ReactNode } from "react";
import type { Score } from "../../api/annotations";
import { Clamp } from "../../ui/payload/Clamp";
import { Visible } from "../../ui/payload/Visible";
import styles from "./annotations.module.css";
import { Entry } from "./Entry";
import { VERDICTS } from "./Feedback";
import { Group } from "./Group";
import { ScoreForm } from "./ScoreForm";
import { formatValue, verdictOf } from "./scores";
import { type Target, useRights, useScores } from "./useAnnotations";

interface Props extends Target {
  linkTo?: (eventId: string) => ReactNode;
  actions?: ReactNode;
}

export function ScoreList({ conversationId, eventId, linkTo, actions }: Props) {
  const scores = useScores(conversationId);
  const form = useRights().mayWrite && <ScoreForm conversationId={conversationId} eventId={eventId} />;
  return (
    <Group title="Scores" query={scores} eventId={eventId} actions={actions} form={form}>
      {(score) => (
        <Entry
          key={score.id}
          conversationId={conversationId}
          item={score}
          place={score.event_id && linkTo?.(score.event_id)}
        >
          <Result score={score} />
          {score.comment && (
            <Clamp>
              <p className={styles.comment} dir="auto">
                <Visible>{score.comment}</Visible>
              </p>
            </Clamp>
          )}
        </Entry>
      )}
    </Group>
  );
}

function Result({ score }: { score: Score }) {
  const { name, value, label } = score;
  const verdict = verdictOf(score);
  const look = verdict && VERDICTS[verdict];
  return (
    <div className={styles.result}>
      <bdi>
        <Visible>{name}</Visible>
      </bdi>
      {look && (
        <span className="badge" data-tone={look.tone}>
          <look.Icon /> {look.word}
        </span>
      )}
      {value !== null && !(look && value === look.value) && (
        <strong className="numerals" title={String(value)}>
          {formatValue(value)}
        </strong>
      )}
      {label && (
        <span className={styles.label} data-tone="info">
          <bdi>
            <Visible>{label}</Visible>
          </bdi>
        </span>
      )}
    </div>
  );
}
