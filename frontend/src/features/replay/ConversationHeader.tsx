import { ArrowLeft, Clock, Download, GitCompareArrows, Hash, Snowflake, User } from "lucide-react";
import type { ReactNode } from "react";
import { Link, useLocation } from "react-router";
import { may } from "../../api/roles";
import type { Conversation } from "../../api/types";
import { paths } from "../../paths";
import { CopyButton } from "../../ui/CopyButton";
import { Cost } from "../../ui/Cost";
import { formatCompact, formatCount, formatDuration, formatExactTime, formatMinute } from "../../ui/format";
import { Popover } from "../../ui/Popover";
import { Visible } from "../../ui/payload/Visible";
import { describeTokens, totalTokens } from "../../ui/usage";
import { ConversationAnnotations } from "../annotations/ConversationAnnotations";
import { filtersAddress } from "../conversations/filters";
import { titleOf } from "../conversations/titleOf";
import { EraseConversation } from "../erasure/EraseButton";
import { ExperimentsButton } from "../experiments/forks/ExperimentsButton";
import { FailureLinks } from "../failures/FailureLinks";
import { MarkButton } from "../failures/MarkButton";
import { RedactedBadge } from "../gaps/GapBadges";
import { KeepButtons } from "../keeps/KeepButtons";
import { useTimeRange } from "../range/useTimeRange";
import { useProject } from "../shell/useProject";
import styles from "./ConversationHeader.module.css";
import { ExportMenu } from "./ExportMenu";
import type { Outline } from "./outline";

export function ConversationHeader({ conversation, outline }: { conversation: Conversation; outline: Outline }) {
  const { external_id, user_ids, start_time, error_count } = conversation;
  const { project } = useProject();
  const list = paths.conversations(conversation.project_id);
  const { carried } = useTimeRange();
  const listAddress: string = useLocation().state?.listAddress ?? carried;
  const title = titleOf(conversation);
  return (
    <header className={styles.header}>
      <Link to={list + listAddress} className="button square" aria-label="Back to the list" title="Back to the list">
        <ArrowLeft />
      </Link>
      <div className={styles.identity}>
        <h1 className="one-line" title={title}>
          <bdi>{title}</bdi>
        </h1>
        <div className={styles.facts}>
          <ul>
            {user_ids.map((user_id) => (
              <li key={user_id}>
                <User aria-label="End user" role="img" />
                <Link
                  to={{ pathname: list, ...filtersAddress({ user_id }) }}
                  className="one-line"
                  title="All conversations of this end user"
                >
                  <Visible>{user_id}</Visible>
                </Link>
              </li>
            ))}
            {external_id !== null && (
              <li>
                <Hash aria-label="Conversation id" role="img" />
                <span className="one-line">
                  <Visible>{external_id}</Visible>
                </span>
                <CopyButton what="conversation id" text={external_id} />
              </li>
            )}
            <li>
              <Clock aria-label="Started" role="img" />
              <time dateTime={start_time} title={formatExactTime(start_time)}>
                {formatMinute(start_time)}
              </time>
            </li>
          </ul>
          {conversation.tier === "cold" && (
            <span className="badge" title="Its payloads are read from the object store, which can take a moment.">
              <Snowflake /> Cold storage
            </span>
          )}
          {conversation.is_failure && <FailureLinks conversation={conversation} />}
          <RedactedBadge gaps={conversation.gaps} />
          <ConversationAnnotations conversation={conversation} outline={outline} />
        </div>
      </div>
      <dl className={styles.totals}>
        <Total name="Turns">{formatCount(conversation.trace_count)}</Total>
        <Total name="Model calls">{formatCount(conversation.llm_calls)}</Total>
        <Total name="Duration" note="Of its turns, without the pauses between them">
          {formatDuration(conversation.duration_ms)}
        </Total>
        <Total name="Tokens" note={describeTokens(conversation)}>
          {formatCompact(totalTokens(conversation))}
        </Total>
        <Total name="Cost">
          <Cost of={conversation} />
        </Total>
        <Total name="Errors">
          <span className={error_count > 0 ? styles.failed : undefined}>{formatCount(error_count)}</span>
        </Total>
      </dl>
      <div className={styles.actions}>
        <ExperimentsButton />
        <MarkButton conversation={conversation} />
        <KeepButtons conversation={conversation} />
        {may("read_payloads", project) && (
          <>
            <Link
              to={paths.compare(project.id, conversation.id)}
              className="button"
              title="Compare with another conversation"
            >
              <GitCompareArrows /> Compare
            </Link>
            <Popover
              label="Export"
              triggerClass="button square"
              trigger={
                <Download role="img" aria-label="Export">
                  <title>Export</title>
                </Download>
              }
            >
              {(close) => <ExportMenu conversationId={conversation.id} onDone={close} />}
            </Popover>
            <EraseConversation project={project} id={conversation.id} />
          </>
        )}
      </div>
    </header>
  );
}

function Total({ name, note, children }: { name: string; note?: string; children: ReactNode }) {
  return (
    <div title={note}>
      <dt>{name}</dt>
      <dd className="numerals">{children}</dd>
    </div>
  );
}
