import { useSearchParams } from "react-router";
import type { AuditFilters } from "../../api/audit";
import { useTimeRange } from "../range";

const NAMES = ["actor", "action", "project_id", "target", "token_id"] as const;

export type FilterName = (typeof NAMES)[number];
export type SetFilter = (name: FilterName, value: string) => void;

/** Kept in the address, under the API's names, so that a finding can be passed on as a link. */
export function useAuditFilters() {
  const [search, setSearch] = useSearchParams();
  const { from, to, isRelative } = useTimeRange();
  const given = NAMES.flatMap((name) => (search.get(name) ? [[name, search.get(name)]] : []));
  // "The last hour" takes in what has happened since the page was opened.
  const filters: AuditFilters = { ...Object.fromEntries(given), from, to: isRelative ? undefined : to };

  const setFilter: SetFilter = (name, value) => {
    // The window's own address, so that a change made just before this one is kept.
    const next = new URLSearchParams(location.search);
    if (value) next.set(name, value);
    else next.delete(name);
    setSearch(next);
  };

  return { filters, setFilter, isFiltered: Object.values(filters).some(Boolean), clear: () => setSearch("") };
}
