import type { ReactNode } from "react";
import type { ModelAnswer } from "../../api/again";
import type { Event } from "../../api/types";
import { ErrorNotice } from "../../ui/ErrorNotice";
import { plural } from "../../ui/format";
import { AnswerBody } from "./AnswerBody";
import styles from "./again.module.css";
import { Measures, TryCard } from "./TryCard";
import { tally } from "./tally";
import type { Round } from "./useRound";

interface Props {
  event: Event;
  recorded: ModelAnswer | null;
  round: Round | null;
  onStop: () => void;
  /** Shown above the tries. */
  children: ReactNode;
}

export function Answers({ event, recorded, round, onStop, children }: Props) {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, and may hold nothing else that takes the focus
    <section className={styles.answers} aria-label="Answers" tabIndex={0}>
      <div className={styles.recorded}>
        <div className={styles.heading}>
          <h3>Recorded</h3>
        </div>
        <div className={styles.card}>
          {recorded ? (
            <AnswerBody answer={recorded} />
          ) : (
            <p className="faint">
              {event.status === "error" ? "The call failed" : "No answer was recorded"}, so there is nothing to compare
              with.
            </p>
          )}
          <footer>
            <Measures of={event} />
          </footer>
        </div>
      </div>
      <div className={styles.column}>
        <div className={styles.heading}>
          <h3>Sent again</h3>
          <p role="status">{round && tally(round.tries)}</p>
        </div>
        {children}
        {round && round.awaited > 0 && (
          <p className={styles.vacant}>
            Waiting for {plural(round.awaited, "answer")}…
            <button type="button" className="button small" onClick={onStop}>
              Stop
            </button>
          </p>
        )}
        <ErrorNotice error={round?.error} />
        {round && round.tries.length > 0 && (
          <ol key={round.number} className={styles.column}>
            {round.tries.map((tried, at) => (
              // biome-ignore lint/suspicious/noArrayIndexKey: a round only grows
              <TryCard key={at} number={at + 1} tried={tried} recorded={recorded} />
            ))}
          </ol>
        )}
        {!round && (
          <p className={styles.vacant}>Answers appear here, with their differences from the recorded one marked.</p>
        )}
      </div>
    </section>
  );
}
