import { memo } from "react";
import { Link, useLocation } from "react-router";
import type { ListedConversation } from "../../api/conversations";
import { may } from "../../api/roles";
import type { Project } from "../../api/types";
import { Cost } from "../../ui/Cost";
import { ErrorsBadge } from "../../ui/ErrorsBadge";
import { formatAgo, formatCompact, formatCount, formatDuration, formatExactTime, UNKNOWN } from "../../ui/format";
import { Visible } from "../../ui/payload/Visible";
import { describeTokens, totalTokens } from "../../ui/usage";
import { useNow } from "../../ui/useNow";
import { FeedbackBadges } from "../annotations/Feedback";
import { BranchBadge } from "../experiments/BranchBadge";
import { FailedBadge } from "../failures/Badges";
import { GapBadges } from "../gaps/GapBadges";
import { KeepBadges } from "../keeps/KeepBadges";
import styles from "./ConversationTable.module.css";
import { MatchingStep } from "./search/MatchingStep";
import { rowAddress } from "./search/matching";
import { titleOf } from "./titleOf";

const TAGS_SHOWN = 2;

interface Props {
  project: Project;
  conversations: ListedConversation[];
  /** What was searched for. */
  q?: string;
}

export function ConversationTable({ project, conversations, q = "" }: Props) {
  const now = useNow();
  const { search, hash } = useLocation();
  const showsIdentities = may("read_payloads", project);
  return (
    <table className={styles.table} aria-label="Conversations, the latest active first">
      <thead>
        <tr>
          <th scope="col">{showsIdentities ? "First message" : "Conversation"}</th>
          {showsIdentities && (
            <>
              <th scope="col" className={styles.endUser}>
                End user
              </th>
              <th scope="col" className={styles.externalId}>
                Conversation id
              </th>
            </>
          )}
          <th scope="col" className={styles.lastActive}>
            Last active
          </th>
          <th scope="col" className={styles.turns}>
            Turns
          </th>
          <th scope="col" className={styles.duration}>
            Duration
          </th>
          <th scope="col" className={styles.tokens}>
            Tokens
          </th>
          <th scope="col" className={styles.cost}>
            Cost
          </th>
        </tr>
      </thead>
      <tbody>
        {conversations.map((conversation) => (
          <Row
            key={conversation.id}
            conversation={conversation}
            showsIdentities={showsIdentities}
            listAddress={search + hash}
            now={now}
            q={q}
          />
        ))}
      </tbody>
    </table>
  );
}

interface RowProps {
  conversation: ListedConversation;
  showsIdentities: boolean;
  /** Lets the replay link back to the list as it was filtered. */
  listAddress: string;
  now: number;
  q: string;
}

const Row = memo(function Row({ conversation, showsIdentities, listAddress, now, q }: RowProps) {
  const { user_id, user_ids, external_id, end_time } = conversation;
  const link = { to: rowAddress(conversation, q), state: { listAddress } };
  const isUntitled = showsIdentities && !conversation.title;
  const explained = { ...link, tabIndex: -1, className: styles.explained };
  return (
    <tr className={conversation.match ? styles.matched : undefined}>
      <th scope="row">
        <div className={styles.opening}>
          <Link {...link} className={isUntitled ? "one-line faint" : "one-line"} dir="auto">
            {titleOf(conversation)}
          </Link>
          <BranchBadge branch={conversation.branch} />
          {conversation.is_failure && <FailedBadge />}
          <TagBadges tags={conversation.tags} />
          {conversation.feedback && <FeedbackBadges counts={conversation.feedback} />}
          <ErrorsBadge count={conversation.error_count} />
          <GapBadges gaps={conversation.gaps} />
          <KeepBadges isPinned={conversation.is_pinned} isHeld={conversation.is_held} />
        </div>
        <MatchingStep conversation={conversation} q={q} linkState={link.state} />
      </th>
      {showsIdentities && (
        <>
          <td className={styles.endUser}>
            <Visible>{user_id ?? UNKNOWN}</Visible>
            {user_ids.length > 1 && <span className="faint"> +{user_ids.length - 1}</span>}
          </td>
          <td className={styles.externalId}>
            {external_id === null ? (
              UNKNOWN
            ) : (
              <code>
                <Visible>{external_id}</Visible>
              </code>
            )}
          </td>
        </>
      )}
      <td className={styles.lastActive}>
        <Link {...explained} title={formatExactTime(end_time)}>
          <time dateTime={end_time}>{formatAgo(end_time, now)}</time>
        </Link>
      </td>
      <td className={styles.turns}>{formatCount(conversation.trace_count)}</td>
      <td className={styles.duration}>{formatDuration(conversation.duration_ms)}</td>
      <td className={styles.tokens}>
        <Link {...explained} title={describeTokens(conversation)}>
          {formatCompact(totalTokens(conversation))}
        </Link>
      </td>
      <td className={styles.cost}>
        <Link {...explained}>
          <Cost of={conversation} />
        </Link>
      </td>
    </tr>
  );
});

function TagBadges({ tags }: { tags: string[] }) {
  return (
    <>
      {tags.slice(0, TAGS_SHOWN).map((tag) => (
        <span key={tag} className={`badge ${styles.tag}`}>
          <bdi className="one-line">
            <Visible>{tag}</Visible>
          </bdi>
        </span>
      ))}
      {tags.length > TAGS_SHOWN && <span className="badge">+{tags.length - TAGS_SHOWN}</span>}
    </>
  );
}
