import { useInfiniteQuery, useQuery, useQueryClient } from "@tanstack/react-query";
import { useEffect, useMemo } from "react";
import { itemsOf } from "../../api/paging";
import { type Filters, pointsAtSteps, readsPayloads } from "./filters";
import { countNews, withLatestAnnotations } from "./news";
import { latestConversationsQuery, shownConversationsQuery } from "./queries";

/** A list that follows new conversations, except while it is `held`: then they are only counted. */
export function useConversationList(projectId: string, filters: Filters, held: boolean) {
  const client = useQueryClient();
  const shownQuery = shownConversationsQuery(projectId, filters);
  const shown = useInfiniteQuery(shownQuery);
  const firstPage = shown.data?.pages[0];
  // A search of payloads costs too much to repeat every few seconds.
  const isLive = Boolean(firstPage) && !readsPayloads(filters);
  const { data: latest } = useQuery({ ...latestConversationsQuery(projectId, filters), enabled: isLive });
  const showsMatches = pointsAtSteps(filters);

  const listed = useMemo(
    () => shown.data && itemsOf(shown.data.pages).map((row) => (showsMatches ? row : { ...row, match: null })),
    [shown.data, showsMatches],
  );
  const conversations = useMemo(() => listed && withLatestAnnotations(listed, latest?.results ?? []), [listed, latest]);
  const news = conversations && latest ? countNews(conversations, latest.results) : 0;
  // With no news, a shorter page means that some have left the time range, or were merged or erased.
  const outdated = news > 0 || (latest && firstPage && latest.results.length !== firstPage.results.length);

  function showNews() {
    if (!latest) return;
    void client.cancelQueries(shownQuery);
    client.setQueryData(shownQuery.queryKey, { pages: [latest], pageParams: [undefined] });
  }

  useEffect(() => {
    if (outdated && (!held || conversations?.length === 0)) showNews();
  });

  return { shown, conversations, news, allAreNews: Boolean(latest?.next) && news === latest?.results.length, showNews };
}
