import { useInfiniteQuery } from "@tanstack/react-query";
import { Download, X } from "lucide-react";
import { type AuditEntry, type AuditFilters, auditFileAddress, auditQuery } from "../../api/audit";
import { hasStatus } from "../../api/errors";
import { itemsOf } from "../../api/paging";
import { ErrorNotice } from "../../ui/ErrorNotice";
import { formatDate } from "../../ui/format";
import { Notice } from "../../ui/Notice";
import { Page } from "../../ui/Page";
import { Loading } from "../../ui/Placeholder";
import { Popover } from "../../ui/Popover";
import { RequestFailed } from "../../ui/RequestFailed";
import { TimeRangePicker } from "../range";
import { useTenant } from "../tenant/useTenant";
import styles from "./audit.module.css";
import { EntryRow } from "./EntryRow";
import { FilterFields } from "./FilterFields";
import { type SetFilter, useAuditFilters } from "./useAuditFilters";

export function AuditPage() {
  const { filters, setFilter, isFiltered, clear } = useAuditFilters();
  return (
    <Page
      title="Audit log"
      lead="Who logged in, read or changed what. It holds no payloads, and nobody can edit it."
      action={<ExportMenu filters={filters} />}
    >
      <div className={styles.controls}>
        <FilterFields filters={filters} setFilter={setFilter} />
        <div className={styles.toolbar}>
          <TimeRangePicker withRefresh={false} />
          {filters.token_id && (
            <button type="button" className="button" onClick={() => setFilter("token_id", "")}>
              Only one API token <X />
            </button>
          )}
          {isFiltered && (
            <button type="button" className="button quiet" onClick={clear}>
              Clear filters
            </button>
          )}
        </div>
      </div>
      <Entries filters={filters} setFilter={setFilter} />
    </Page>
  );
}

function ExportMenu({ filters }: { filters: AuditFilters }) {
  const { tenant } = useTenant();
  const trigger = (
    <>
      <Download className="faint" /> Export
    </>
  );
  return (
    <Popover label="Export" trigger={trigger} triggerClass="button">
      {(close) => (
        <>
          <p className="menu-heading">All that the filters match</p>
          <a className="menu-item" href={auditFileAddress(tenant.id, filters, "csv")} download onClick={close}>
            CSV
          </a>
          <a className="menu-item" href={auditFileAddress(tenant.id, filters, "jsonl")} download onClick={close}>
            JSON lines
          </a>
        </>
      )}
    </Popover>
  );
}

function Entries({ filters, setFilter }: { filters: AuditFilters; setFilter: SetFilter }) {
  const log = useInfiniteQuery(auditQuery(useTenant().tenant.id, filters));
  const { data, error } = log;
  if (error && hasStatus(error, 400)) {
    return (
      <Notice tone="warning" role="alert">
        <strong>A filter was not understood.</strong> {error.message}
      </Notice>
    );
  }
  if (!data) return error ? <RequestFailed error={error} what="The log" onRetry={log.refetch} /> : <Loading />;
  const entries = itemsOf(data.pages);
  if (entries.length === 0) return <p className={styles.none}>No entries match.</p>;
  return (
    <>
      {byDay(entries).map(([day, ofDay]) => (
        <section key={day} className={styles.day} aria-label={day}>
          <h2>{day}</h2>
          <ol>
            {ofDay.map((entry) => (
              <EntryRow key={entry.id} entry={entry} setFilter={setFilter} />
            ))}
          </ol>
        </section>
      ))}
      <ErrorNotice error={error} />
      {log.hasNextPage && (
        <button
          type="button"
          className={`button ${styles.more}`}
          onClick={() => log.fetchNextPage({ cancelRefetch: false })}
        >
          {log.isFetchingNextPage ? "Loading…" : "Show older entries"}
        </button>
      )}
    </>
  );
}

function byDay(entries: AuditEntry[]): [string, AuditEntry[]][] {
  const days = new Map<string, AuditEntry[]>();
  for (const entry of entries) {
    const day = formatDate(entry.time);
    if (!days.get(day)?.push(entry)) days.set(day, [entry]);
  }
  return [...days];
}
