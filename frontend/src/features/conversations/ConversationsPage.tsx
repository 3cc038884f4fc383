import { useState } from "react";
import { useLocation, useNavigate } from "react-router";
import { plural } from "../../ui/format";
import { useTitle } from "../../ui/useTitle";
import { DeferredConnectPage } from "../connect/DeferredConnectPage";
import { useProject } from "../shell/useProject";
import { ConversationList } from "./ConversationList";
import styles from "./ConversationsPage.module.css";
import { FilterBar } from "./FilterBar";
import { type Filters, filtersAddress, readFilters } from "./filters";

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
  const navigate = useNavigate();
  const filters = readFilters(useLocation());
  const setFilters = (next: Filters) => navigate(filtersAddress(next));
  useTitle("Conversations", project.name);
  return (
    <>
      <header className={styles.header}>
        <div className={styles.title}>
          <h1>Conversations</h1>
          {stats && (
            <p className="faint">
              {plural(stats.conversations, "conversation")} and {plural(stats.events, "step")} in this project
            </p>
          )}
        </div>
        <FilterBar project={project} filters={filters} onChange={setFilters} />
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
