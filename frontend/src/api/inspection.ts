import { keepPreviousData, queryOptions } from "@tanstack/react-query";
import { api, bodyOf } from "./client";

function fetchContext(conversation_id: string, event_id: string, signal: AbortSignal) {
  const params = { path: { conversation_id, event_id } };
  return bodyOf(api.GET("/api/v1/conversations/{conversation_id}/events/{event_id}/context", { params, signal }));
}

function fetchLinks(conversation_id: string, event_id: string, signal: AbortSignal) {
  const params = { path: { conversation_id, event_id } };
  return bodyOf(api.GET("/api/v1/conversations/{conversation_id}/events/{event_id}/links", { params, signal }));
}

export type ContextWindow = Awaited<ReturnType<typeof fetchContext>>;
export type ContextSection = ContextWindow["sections"][number];
export type Source = ContextSection["source"];
type Links = Awaited<ReturnType<typeof fetchLinks>>;
export type DocumentUse = Links["documents"][number];
export type MemoryOrigin = NonNullable<Links["memories"][number]["write"]>;

/** Both answers depend on the other events, so they are asked for again when `eventCount` grows. */
const UNTIL_MORE_EVENTS = {
  staleTime: Infinity,
  gcTime: 30_000,
  structuralSharing: false,
  placeholderData: keepPreviousData,
};

export function contextQuery(conversationId: string, eventId: string, eventCount: number) {
  return queryOptions({
    queryKey: ["conversation", conversationId, "context", eventId, eventCount],
    queryFn: ({ signal }) => fetchContext(conversationId, eventId, signal),
    ...UNTIL_MORE_EVENTS,
  });
}

export function linksQuery(conversationId: string, eventId: string, eventCount: number) {
  return queryOptions({
    queryKey: ["conversation", conversationId, "links", eventId, eventCount],
    queryFn: ({ signal }) => fetchLinks(conversationId, eventId, signal),
    ...UNTIL_MORE_EVENTS,
  });
}
