import { infiniteQueryOptions, queryOptions } from "@tanstack/react-query";
import { searchConversations } from "../../api/conversations";
import { hasStatus } from "../../api/errors";
import { BY_CURSOR } from "../../api/paging";
import { type Filters, searchBody } from "./filters";

const POLL_MS = 3000;

/** The first page as it is now. */
export function latestConversationsQuery(projectId: string, filters: Filters) {
  return queryOptions({
    queryKey: ["project", projectId, "latest conversations", filters],
    queryFn: ({ signal }) => searchConversations(projectId, searchBody(filters, Date.now()), signal),
    refetchInterval: ({ state }) => !hasStatus(state.error, 400) && POLL_MS,
    staleTime: POLL_MS,
    gcTime: 0,
  });
}

/** The pages on screen. They never refetch by themselves, which would move rows under the reader. */
export function shownConversationsQuery(projectId: string, filters: Filters) {
  return infiniteQueryOptions({
    queryKey: ["project", projectId, "shown conversations", filters],
    queryFn: ({ pageParam, signal }) =>
      searchConversations(projectId, searchBody(filters, Date.now()), signal, pageParam),
    ...BY_CURSOR,
    staleTime: Infinity,
  });
}
