import { CircleAlert, CirclePause, MessageSquareOff } from "lucide-react";
import { memo } from "react";
import { formatDuration, plural } from "../../../ui/format";
import { KindIcon } from "../../../ui/KindIcon";
import { stepName } from "../../../ui/stepName";
import type { Step } from "../../replay/outline";
import { Bubble } from "./Bubble";
import styles from "./Chat.module.css";
import type { Exchange, Phase } from "./exchanges";

interface Props {
  exchange: Exchange;
  phase: Phase;
  /** Given only to the turn that the playhead is in. */
  current: Step | undefined;
  mayGoOn: boolean;
  onSelect: (eventId: string) => void;
}

export const ExchangeRow = memo(function ExchangeRow({ exchange, phase, current, mayGoOn, onSelect }: Props) {
  const { turn, first, last, question, answer, waitedMs, failed, paused } = exchange;
  const isAt = (step: Step | undefined) => current !== undefined && current === step;
  return (
    <>
      <h2 className={styles.heading}>
        <button type="button" className="numerals" onClick={() => onSelect(first.id)}>
          Turn {turn.number}
        </button>
      </h2>
      {question ? (
        <Bubble
          side="question"
          speech={question}
          isFuture={phase === "to come"}
          isCurrent={false}
          onSelect={onSelect}
        />
      ) : (
        <p className={styles.absent} data-side="question">
          {exchange.hasLostPayloads
            ? "The end user’s message is no longer stored."
            : "No message from the end user was recorded."}
        </p>
      )}
      {/* One line in every phase, so that nothing shifts as the playhead moves. */}
      <p className={styles.progress}>
        {phase === "working" && current ? (
          <>
            <span className={styles.dots} />
            Working: <StepName step={current} />
          </>
        ) : (
          <span className="numerals">
            {answer ? "Waited" : "Ran for"} {formatDuration(waitedMs)} · {plural(last.index - first.index + 1, "step")}
            {phase === "ended" && current && " · Now at"}
          </span>
        )}
        {phase === "ended" && current && <StepName step={current} />}
      </p>
      {answer && (
        <Bubble
          side="answer"
          speech={answer}
          isFuture={phase !== "ended"}
          isCurrent={phase === "ended" && isAt(answer.step)}
          onSelect={onSelect}
        />
      )}
      {(failed || paused || !answer) && (
        <p className={styles.absent} data-failed={failed}>
          {failed ? <CircleAlert /> : paused ? <CirclePause /> : <MessageSquareOff />} {describeEnd(exchange, mayGoOn)}
        </p>
      )}
    </>
  );
});

function StepName({ step: { event } }: { step: Step }) {
  return (
    <>
      <KindIcon kind={event.kind} /> <strong className="one-line">{stepName(event)}</strong>
    </>
  );
}

function describeEnd({ answer, failed, paused, hasLostPayloads }: Exchange, mayGoOn: boolean): string {
  if (hasLostPayloads) return failed ? "This turn ended in an error." : "The answer is no longer stored.";
  if (failed) return answer ? "This turn ended in an error." : "This turn failed, and no answer was recorded.";
  if (paused) return "The graph paused here, to wait for a reply.";
  return mayGoOn ? "No answer has been recorded so far." : "No answer was recorded.";
}
