import { MutationCache, QueryCache, QueryClient } from "@tanstack/react-query";
import { hasStatus, isServerAway } from "./errors";

export const SESSION_KEY = "session";
export const RECONNECT_MS = 3000;

/** A refusal may mean that the session has ended, or that a login in another tab has changed the CSRF token. */
function recheckSessionIfRefused(error: Error): void {
  if (hasStatus(error, 401, 403)) void queryClient.invalidateQueries({ queryKey: [SESSION_KEY] });
}

export const queryClient: QueryClient = new QueryClient({
  queryCache: new QueryCache({
    onError: (error, query) => query.queryKey[0] !== SESSION_KEY && recheckSessionIfRefused(error),
  }),
  mutationCache: new MutationCache({ onError: recheckSessionIfRefused }),
  defaultOptions: {
    // "always", because a browser that is offline can still reach a server on the same machine.
    queries: {
      networkMode: "always",
      retry: false,
      refetchInterval: ({ state }) => isServerAway(state.error) && RECONNECT_MS,
    },
    // Mutations hold passwords and new keys, which should not outlive their form.
    mutations: { networkMode: "always", gcTime: 0 },
  },
});
