import { ArrowUp, ListFilter } from "lucide-react";
import { Link } from "react-router";
import type { Project } from "../../api/types";
import { paths } from "../../paths";
import { plural } from "../../ui/format";
import { Loading, Placeholder } from "../../ui/Placeholder";
import { RequestFailed } from "../../ui/RequestFailed";
import styles from "./ConversationsPage.module.css";
import { ConversationTable } from "./ConversationTable";
import type { Filters } from "./filters";
import { LoadMore } from "./LoadMore";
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
  const isFiltered = Object.keys(filters).length > 0;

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
      return <RequestFailed error={shown.error} what="Conversations" onRetry={shown.refetch} wayOut={clear} />;
    }
    if (conversations.length === 0 && !shown.hasNextPage) {
      // Unfiltered, this is an empty project, and the page turns to its guide as soon as the stats say so.
      if (!isFiltered) return <Loading />;
      return (
        <Placeholder Icon={ListFilter} title="No conversations match" action={clear}>
          Ids and names must match exactly. Time, kind, step name, duration and errors must all match the same step.{" "}
          <Link className="link" to={paths.ingest(project.id)}>
            Why don't I see my trace?
          </Link>
        </Placeholder>
      );
    }
    return (
      <>
        <ConversationTable project={project} conversations={conversations} />
        <footer className={styles.end}>
          {shown.hasNextPage ? (
            <LoadMore isLoading={shown.isFetching} error={shown.error} load={shown.fetchNextPage} />
          ) : (
            plural(conversations.length, isFiltered ? "matching conversation" : "conversation")
          )}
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
        {content()}
      </div>
    </div>
  );
}
