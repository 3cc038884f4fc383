import { useIsFetching, useQueryClient } from "@tanstack/react-query";
import { useCallback, useEffect } from "react";
import { eventQuery } from "../../api/conversations";
import { contextQuery } from "../../api/inspection";
import { may } from "../../api/roles";
import type { Outline } from "../replay/outline";
import { useProject } from "../shell/useProject";

/** Long enough for the step on show to be drawn first, and for fast playback to have moved on. */
const DELAY_MS = 120;

interface Likely {
  shownId: string;
  nextId: string | undefined;
}

/** Gives a function that asks for what the inspector will show of a step. It also calls it for the likely next one. */
export function useFetchAhead(conversationId: string, { stepOf }: Outline, tab: string, likely: Likely) {
  const client = useQueryClient();
  const isAllowed = may("read_payloads", useProject().project);
  const fetchAhead = useCallback(
    (eventId: string) => {
      const kind = stepOf.get(eventId)?.event.kind;
      if (!isAllowed || !kind || tab === "notes") return;
      if (tab !== "context" || kind !== "llm.call") void client.prefetchQuery(eventQuery(conversationId, eventId));
      else void client.prefetchQuery(contextQuery(conversationId, eventId, stepOf.size));
    },
    [client, conversationId, stepOf, tab, isAllowed],
  );

  const { shownId, nextId } = likely;
  const isLoading = useIsFetching({ predicate: ({ queryKey }) => queryKey.includes(shownId) }) > 0;
  useEffect(() => {
    if (!nextId || isLoading) return;
    const timer = setTimeout(() => fetchAhead(nextId), DELAY_MS);
    return () => clearTimeout(timer);
  }, [fetchAhead, nextId, isLoading]);
  return fetchAhead;
}
