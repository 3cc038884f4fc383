import { queryOptions } from "@tanstack/react-query";
import { api, bodyOf } from "./client";

function fetchPeers(conversation_id: string, event_id: string, signal: AbortSignal) {
  const params = { path: { conversation_id, event_id } };
  return bodyOf(api.GET("/api/v1/conversations/{conversation_id}/events/{event_id}/peers", { params, signal }));
}

export type Peers = Awaited<ReturnType<typeof fetchPeers>>;

export function peersQuery(conversationId: string, eventId: string) {
  return queryOptions({
    queryKey: ["conversation", conversationId, "peers", eventId],
    queryFn: ({ signal }) => fetchPeers(conversationId, eventId, signal),
    staleTime: 60_000,
  });
}
