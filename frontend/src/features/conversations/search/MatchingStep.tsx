import { Link } from "react-router";
import type { ListedConversation, Snippet } from "../../../api/conversations";
import { codeInWords, formatClock, formatDuration } from "../../../ui/format";
import { KindIcon } from "../../../ui/KindIcon";
import styles from "./MatchingStep.module.css";
import { stepAddress, textToFind } from "./matching";

interface Props {
  conversation: ListedConversation;
  q: string;
  linkState: unknown;
}

/** The step at which a row opens, and the text that was found in its conversation. */
export function MatchingStep({ conversation: { project_id, id, match }, q, linkState }: Props) {
  if (!match) return null;
  return (
    <div className={styles.match}>
      <p className={styles.step}>
        <KindIcon kind={match.kind} />
        <span className="for-screen-readers">Matching step: </span>
        <bdi className="one-line">{match.name}</bdi>
        {match.status === "error" && <span className={styles.failed}>failed</span>}
        <span className="numerals faint">
          {formatDuration(match.duration_ms)} at {formatClock(match.start_time)}
        </span>
      </p>
      {match.snippets.map((snippet, index) => (
        <Link
          // biome-ignore lint/suspicious/noArrayIndexKey: One field of a step may have several, and they never move.
          key={index}
          className={styles.snippet}
          to={stepAddress(project_id, id, snippet.event_id, textToFind(snippet, q))}
          state={linkState}
        >
          <span className="faint">
            {codeInWords(snippet.field)} {snippet.event_id !== match.event_id && "of another step "}
          </span>
          <SnippetText parts={snippet.parts} />
        </Link>
      ))}
    </div>
  );
}

function SnippetText({ parts }: Pick<Snippet, "parts">) {
  return (
    <bdi>
      {/* biome-ignore lint/suspicious/noArrayIndexKey: Parts never move. */}
      {parts.map(({ text, is_match }, index) => (is_match ? <mark key={index}>{text}</mark> : text))}
    </bdi>
  );
}
