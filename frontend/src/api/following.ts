import { type QueryKey, queryOptions } from "@tanstack/react-query";
import { hasStatus, isServerAway } from "./errors";
import { RECONNECT_MS } from "./queryClient";
import type { Conversation } from "./types";

export type Growing = Pick<Conversation, "id" | "event_count">;

/**
 * Something worked out from a whole conversation, read again while that grows. The count is not in the key: each new
 * step would then cancel the request under way, and a busy conversation would never get an answer.
 */
export function followingQuery<Body>(
  { id, event_count }: Growing,
  { name, everyMs, read }: { name: string; everyMs: number; read: (signal: AbortSignal) => Promise<Body> },
) {
  return queryOptions({
    queryKey: ["conversation", id, name] as QueryKey,
    queryFn: async ({ signal }) => ({ body: await read(signal), eventCount: event_count }),
    select: ({ body }) => body,
    staleTime: Infinity,
    refetchInterval: ({ state: { data, error } }) => {
      if (isServerAway(error)) return RECONNECT_MS;
      const isBehind = data !== undefined && data.eventCount !== event_count;
      return isBehind && !hasStatus(error, 401, 403, 404) && (error ? Math.max(everyMs, RECONNECT_MS) : everyMs);
    },
  });
}
