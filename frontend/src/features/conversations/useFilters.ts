import { useQueryClient } from "@tanstack/react-query";
import { useLocation, useNavigate } from "react-router";
import { changedSearch, readSettings } from "../range/address";
import { type Filters, filtersAddress, readFilters, readsPayloads, type TypedFilters } from "./filters";
import { shownConversationsQuery } from "./queries";

export function useFilters(projectId: string): [Filters, (filters: TypedFilters) => void] {
  const client = useQueryClient();
  const location = useLocation();
  const navigate = useNavigate();

  function setFilters(next: TypedFilters) {
    const { search, hash } = filtersAddress(next);
    // These two are only passing through, on their way back to the dashboard.
    const { refresh, compare } = readSettings(location.search);
    const address = { search: changedSearch(search, { refresh, compare }), hash };
    const filters = readFilters(address);
    // A search is not live, so asking again must search again. Going back to it shows what it found before.
    if (readsPayloads(filters))
      void client.resetQueries({ ...shownConversationsQuery(projectId, filters), exact: true });
    void navigate(address, { replace: address.search === location.search && hash === location.hash });
  }

  return [readFilters(location), setFilters];
}
