import { useState } from "react";
import { useLocation } from "react-router";
import { may } from "../../api/roles";
import { plural } from "../../ui/format";
import { useTitle } from "../../ui/useTitle";
import { DeferredConnectPage } from "../connect/DeferredConnectPage";
import { EraseResults } from "../erasure/EraseButton";
import { TimeRangePicker } from "../range/TimeRangePicker";
import { useProject } from "../shell/useProject";
import { ConversationList } from "./ConversationList";
import styles from "./ConversationsPage.module.css";
import { CsvButton } from "./CsvButton";
import { FilterBar } from "./filtering/FilterBar";
import { isNarrowed } from "./filters";
import { SearchBox } from "./search/SearchBox";
import { useFilters } from "./useFilters";
import { SavedViews } from "./views/SavedViews";

export function ConversationsPage() {
  const { stats } = useProject();
  const { key: visit } = useLocation();
  // The guide stays for the rest of the visit when the first span arrives, as it may hold a key that is shown once.
  const [emptyVisit, setEmptyVisit] = useState<string | null>(null);
  if (stats?.conversations === 0 && emptyVisit !== visit) setEmptyVisit(visit);
  return emptyVisit === visit ? <DeferredConnectPage /> : <FilteredConversations />;
}

function FilteredConversations() {
  const { project, stats } = useProject();
  const [filters, setFilters] = useFilters(project.id);
  const mayRead = may("read_payloads", project);
  useTitle("Conversations", project.name);
  return (
    <>
      <header className={styles.header}>
        <div className={styles.row}>
          <div className={styles.title}>
            <h1>Conversations</h1>
            {stats && (
              <p className="faint">
                {plural(stats.conversations, "conversation")} and {plural(stats.events, "step")} in this project
              </p>
            )}
          </div>
          {mayRead && <SavedViews project={project} filters={filters} onOpen={setFilters} />}
          <CsvButton projectId={project.id} filters={filters} />
          {isNarrowed(filters) && <EraseResults project={project} filters={filters} />}
        </div>
        <search className={styles.filters} aria-label="Filters">
          <div className={styles.row}>
            {mayRead && <SearchBox q={filters.q} onSearch={(q) => setFilters({ ...filters, q })} />}
            <TimeRangePicker withRefresh={false} />
          </div>
          <FilterBar filters={filters} onChange={setFilters} />
        </search>
      </header>
      <ConversationList
        key={JSON.stringify(filters)}
        project={project}
        filters={filters}
        onClearFilters={() => setFilters({})}
      />
    </>
  );
}
