import { ArrowUp, ListFilter, Lock } from "lucide-react";
import { Link } from "react-router";
import { hasStatus } from "../../api/errors";
import type { Project } from "../../api/types";
import { paths } from "../../paths";
import { plural } from "../../ui/format";
import { Loading, Placeholder } from "../../ui/Placeholder";
import { RequestFailed } from "../../ui/RequestFailed";
import styles from "./ConversationsPage.module.css";
import { ConversationTable } from "./ConversationTable";
import { type Filters, isNarrowed, readsPayloads } from "./filters";
import { LoadMore } from "./LoadMore";
import { SearchProgress } from "./search/SearchProgress";
import { Unsearched } from "./search/Unsearched";
import { useConversationList } from "./useConversationList";
import { useReadersPlace } from "./useReadersPlace";

interface Props {
  project: Project;
  filters: Filters;
  onClearFilters: () => void;
}

export function ConversationList({ project, filters, onClearFilters }: Props) {
  const { isReading, toTop, scrollerProps } = useReadersPlace(JSON.stringify([project.id, filters]));
  const { shown, conversations, news, allAreNews, showNews } = useConversationList(project.id, filters, isReading);
  const isFiltered = isNarrowed(filters) || Boolean(filters.from || filters.to) || (filters.range ?? "all") !== "all";

  function goToNews() {
    showNews();
    toTop();
  }

  function content() {
    const clear = (
      <button type="button" className="button" onClick={onClearFilters}>
        Show all conversations
      </button>
    );
    if (!conversations) {
      if (!shown.error) return <Loading />;
      if (hasStatus(shown.error, 403) && isFiltered) {
        return (
          <Placeholder Icon={Lock} title="You may not use these filters" action={clear}>
            {shown.error.message}
          </Placeholder>
        );
      }
      return <RequestFailed error={shown.error} what="Conversations" onRetry={shown.refetch} wayOut={clear} />;
    }
    if (conversations.length === 0 && !shown.hasNextPage) {
      // Unfiltered, this is an empty project, and the page turns to its guide as soon as the stats say so.
      if (!isFiltered) return <Loading />;
      return (
        <Placeholder Icon={ListFilter} title="No conversations match" action={clear}>
          {filters.q ? "A search matches whole words, and needs every one. " : "Ids and names must match exactly. "}
          The time range and the filters of a step must all match the same step.{" "}
          <Link className="link" to={paths.ingest(project.id)}>
            Why don't I see my trace?
          </Link>
        </Placeholder>
      );
    }
    const more = { isLoading: shown.isFetching, error: shown.error, load: shown.fetchNextPage };
    return (
      <>
        {conversations.length > 0 && (
          <ConversationTable project={project} conversations={conversations} q={filters.q} />
        )}
        <footer className={styles.end}>
          {!shown.hasNextPage && plural(conversations.length, isFiltered ? "matching conversation" : "conversation")}
          {shown.hasNextPage &&
            (readsPayloads(filters) ? (
              <SearchProgress found={conversations.length} {...more} />
            ) : (
              <LoadMore {...more} />
            ))}
        </footer>
      </>
    );
  }

  return (
    <div className={styles.list}>
      <div className={styles.news} role="status">
        {isReading && news > 0 && (
          <button type="button" className="button primary" onClick={goToNews}>
            <ArrowUp /> {allAreNews && "At least "}
            {plural(news, "new or updated conversation")}
          </button>
        )}
      </div>
      <div className={styles.scroller} {...scrollerProps}>
        <Unsearched pages={shown.data?.pages ?? []} banner>
          <button type="button" className="link" onClick={() => shown.refetch({ cancelRefetch: false })}>
            {shown.isRefetching ? "Searching…" : "Search again"}
          </button>
        </Unsearched>
        {content()}
      </div>
    </div>
  );
}
