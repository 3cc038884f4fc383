import { CircleAlert, Equal } from "lucide-react";
import { useState } from "react";
import type { ModelAnswer, Try } from "../../api/again";
import type { Event } from "../../api/types";
import { formatCost, formatDuration } from "../../ui/format";
import { Visible } from "../../ui/payload/Visible";
import { describeTokens, totalTokens } from "../../ui/usage";
import { wasCutShort } from "../step/messages/prompt";
import { AnswerBody } from "./AnswerBody";
import styles from "./again.module.css";

const FLAGS = { other_tool: "Another tool", other_arguments: "Other arguments", different_text: "Different text" };

export function TryCard({ number, tried, recorded }: { number: number; tried: Try; recorded: ModelAnswer | null }) {
  const { answer, error, divergences, finish_reason } = tried;
  const [isMarked, setMarked] = useState(true);
  const hasDiverged = Boolean(divergences?.length);
  return (
    <li className={styles.card} aria-label={`Try ${number}`}>
      <header>
        <h4>Try {number}</h4>
        {error && (
          <span className="badge" data-tone="danger">
            <CircleAlert /> Failed{error.status !== null && `: ${error.status}`}
          </span>
        )}
        {divergences?.length === 0 && (
          <span className="badge" data-tone="success">
            <Equal /> Same as recorded
          </span>
        )}
        {[...new Set(divergences?.map(({ code }) => code))].map((code) => (
          <span key={code} className="badge" data-tone="warning">
            {FLAGS[code]}
          </span>
        ))}
        {finish_reason && wasCutShort(finish_reason) && (
          <span className="badge" data-tone="warning">
            Finished: <Visible>{finish_reason}</Visible>
          </span>
        )}
        {hasDiverged && (
          <button type="button" className="button quiet small" onClick={() => setMarked(!isMarked)}>
            {isMarked ? "Hide changes" : "Show changes"}
          </button>
        )}
      </header>
      {error && (
        <p>
          <Visible>{error.message}</Visible>
        </p>
      )}
      {answer && <AnswerBody answer={answer} against={(isMarked && hasDiverged && recorded) || undefined} />}
      <footer>
        {divergences?.map(({ message }) => (
          <p key={message}>
            <Visible>{message}</Visible>
          </p>
        ))}
        <Measures of={tried} />
      </footer>
    </li>
  );
}

export function Measures({ of }: { of: Try | Event }) {
  const measures = [
    of.model,
    of.duration_ms !== null && formatDuration(of.duration_ms),
    totalTokens(of) !== null && describeTokens(of),
    of.cost_usd !== null && formatCost(of.cost_usd),
  ];
  return (
    <p className="faint">
      <Visible>{measures.filter(Boolean).join(" · ")}</Visible>
    </p>
  );
}
