import { useInfiniteQuery, useQuery } from "@tanstack/react-query";
import { useEffect, useMemo, useRef } from "react";
import { conversationQuery, eventsQuery, turnsQuery } from "../../api/conversations";
import { isOutOfReach } from "../../api/errors";
import { itemsOf } from "../../api/paging";
import { buildOutline } from "./outline";

const POLL_MS = { recent: 2000, idle: 10_000 };

/** A conversation with its turns and steps, which appear page by page and grow while it runs. */
export function useRecording(conversationId: string) {
  const summary = useQuery({
    ...conversationQuery(conversationId),
    refetchInterval: ({ state }) =>
      !isOutOfReach(state.error) && (state.error || state.data?.tier === "hot" ? POLL_MS.recent : POLL_MS.idle),
  });
  const turns = useQuery(turnsQuery(conversationId));
  const events = useInfiniteQuery(eventsQuery(conversationId));
  const loaded = useMemo(() => events.data && itemsOf(events.data.pages), [events.data]);
  const outline = useMemo(() => loaded && buildOutline(loaded), [loaded]);

  const isIdle = events.isSuccess && !events.isFetching;
  useEffect(() => {
    if (isIdle && events.hasNextPage) void events.fetchNextPage({ cancelRefetch: false });
  });

  // A late span can land anywhere in the order, so all is read again, but at most once for each poll.
  const checkedAt = useRef(0);
  useEffect(() => {
    const isLoading = events.isFetching || turns.isFetching || (isIdle && events.hasNextPage);
    if (!summary.data || isLoading || checkedAt.current === summary.dataUpdatedAt) return;
    checkedAt.current = summary.dataUpdatedAt;
    if (loaded?.length !== summary.data.event_count) void events.refetch();
    if (turns.data?.reduce((sum, turn) => sum + turn.event_count, 0) !== summary.data.event_count) void turns.refetch();
  });

  return {
    conversation: summary.data,
    turns: turns.data,
    outline,
    isComplete: !events.hasNextPage,
    error: summary.error ?? events.error,
    retry: () => Promise.all([summary.refetch(), turns.refetch(), events.refetch()]),
  };
}
