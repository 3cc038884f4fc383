import { type QueryKey, queryOptions } from "@tanstack/react-query";
import { isOutOfReach, isServerAway } from "./errors";
import { RECONNECT_MS } from "./queryClient";
import type { Conversation } from "./types";

export type Growing = Pick<Conversation, "id" | "event_count" | "gaps">;

/**
 * Something worked out from a whole conversation, read again while that grows. The count is not in the key: each new
 * step would then cancel the request under way, and a busy conversation would never get an answer.
 */
export function followingQuery<Body>(
  { id, event_count, gaps }: Growing,
  { name, everyMs, read }: { name: string; everyMs: number; read: (signal: AbortSignal) => Promise<Body> },
) {
  // Messages sent as log records can come after their steps. They add no step, but close a gap.
  const version = `${event_count} ${gaps.length}`;
  return queryOptions({
    queryKey: ["conversation", id, name] as QueryKey,
    queryFn: async ({ signal }) => ({ body: await read(signal), version }),
    select: ({ body }) => body,
    staleTime: Infinity,
    refetchInterval: ({ state: { data, error } }) => {
      if (isServerAway(error)) return RECONNECT_MS;
      const isBehind = data !== undefined && data.version !== version;
      return isBehind && !isOutOfReach(error) && (error ? Math.max(everyMs, RECONNECT_MS) : everyMs);
    },
  });
}
