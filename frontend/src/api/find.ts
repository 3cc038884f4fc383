import { queryOptions } from "@tanstack/react-query";
import { api, bodyOf } from "./client";
import { everyPage } from "./paging";
import type { Conversation } from "./types";

/** Asked again when the conversation has grown. A POST, which keeps the text out of proxies' logs. */
export function findQuery({ id, event_count }: Conversation, text: string) {
  const path = { conversation_id: id };
  return queryOptions({
    queryKey: ["conversation", id, "find", text, event_count],
    queryFn: ({ signal }) =>
      everyPage((query) =>
        bodyOf(
          api.POST("/api/v1/conversations/{conversation_id}/find", { params: { path, query }, body: { text }, signal }),
        ),
      ),
    staleTime: Infinity,
    gcTime: 30_000,
  });
}
