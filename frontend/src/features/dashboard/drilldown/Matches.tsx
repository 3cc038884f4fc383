import { useInfiniteQuery } from "@tanstack/react-query";
import { useEffect } from "react";
import { Link } from "react-router";
import type { ListedConversation } from "../../../api/conversations";
import { matchesQuery, type Selection } from "../../../api/metrics";
import { itemsOf } from "../../../api/paging";
import { paths } from "../../../paths";
import { formatClock, formatCount, formatDuration, formatExactTime } from "../../../ui/format";
import { KindIcon } from "../../../ui/KindIcon";
import { titleOf } from "../../conversations/titleOf";
import { useProject } from "../../shell/useProject";
import styles from "./DrillDown.module.css";
import { Pending } from "./Pending";

export function Matches({ selection }: { selection: Selection }) {
  const { project } = useProject();
  const { data, error, hasNextPage, isFetching, fetchNextPage, refetch } = useInfiniteQuery(
    matchesQuery(project.id, selection),
  );
  const conversations = itemsOf(data?.pages ?? []);
  // A search by attribute stops when its time is up, whether or not it has found anything.
  const emptyPage = hasNextPage && data?.pages.at(-1)?.results.length === 0 ? data.pages.length : 0;
  useEffect(() => {
    if (emptyPage) void fetchNextPage({ cancelRefetch: false });
  }, [emptyPage, fetchNextPage]);

  function end() {
    if (error || !data || (isFetching && hasNextPage)) {
      return <Pending error={error} onRetry={hasNextPage ? fetchNextPage : refetch} doing="Looking…" />;
    }
    if (!hasNextPage)
      return conversations.length === 0 && <p className={styles.remark}>No conversation has such a step.</p>;
    return (
      <button type="button" className={`button ${styles.more}`} onClick={() => fetchNextPage()}>
        Show more
      </button>
    );
  }

  return (
    <section aria-label="Matching conversations">
      <header>
        <h3>Conversations</h3>
        <p className="faint">{data && `${formatCount(conversations.length)}${hasNextPage ? " so far" : ""}`}</p>
      </header>
      <ul>
        {conversations.map((conversation) => (
          <li key={conversation.id}>
            <Match conversation={conversation} />
          </li>
        ))}
      </ul>
      {end()}
    </section>
  );
}

function Match({ conversation }: { conversation: ListedConversation }) {
  const { id, project_id, match } = conversation;
  return (
    <Link
      className={styles.match}
      to={match ? paths.step(project_id, id, match.event_id) : paths.replay(project_id, id)}
    >
      <span className="one-line">{titleOf(conversation)}</span>
      {match && (
        <>
          <strong className="numerals">{formatDuration(match.duration_ms)}</strong>
          <span className={styles.step}>
            <KindIcon kind={match.kind} />
            <span className="one-line">{match.name}</span>
            {match.status === "error" && (
              <span className="badge" data-tone="danger">
                Failed
              </span>
            )}
          </span>
          <time className="numerals" dateTime={match.start_time} title={formatExactTime(match.start_time)}>
            {formatClock(match.start_time)}
          </time>
        </>
      )}
    </Link>
  );
}
