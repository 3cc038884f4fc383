import { MutationCache, QueryCache, QueryClient, type QueryKey } from "@tanstack/react-query";
import { hasStatus, isServerAway } from "./errors";

export const SESSION_KEY = "session";
export const PROJECTS_KEY = "projects";
export const TENANTS_KEY = "tenants";
/** The queries that say where the caller belongs, and what they may do there. */
export const STANDING_KEYS = [[PROJECTS_KEY], [TENANTS_KEY]];
export const RECONNECT_MS = 3000;
const STANDING_POLL_MS = 60_000;

/** A refusal reveals a lower role at once. Only asking reveals a higher one. */
export function pollStanding({ state }: { state: { error: Error | null } }): number {
  return isServerAway(state.error) ? RECONNECT_MS : STANDING_POLL_MS;
}

export function isAboutTheCaller([name]: QueryKey): boolean {
  return name === SESSION_KEY || name === PROJECTS_KEY || name === TENANTS_KEY;
}

/** A refusal may mean that the session has ended, or that a login in another tab has changed the CSRF token. */
function recheckSessionIfRefused(error: Error): void {
  if (hasStatus(error, 401, 403)) void queryClient.invalidateQueries({ queryKey: [SESSION_KEY] });
}

/** It may also mean that the caller's role has been lowered, or taken away. */
function recheckStandingIfRefused(error: Error): void {
  if (!hasStatus(error, 403, 404)) return;
  for (const queryKey of STANDING_KEYS) void queryClient.invalidateQueries({ queryKey }, { cancelRefetch: false });
}

export const queryClient: QueryClient = new QueryClient({
  queryCache: new QueryCache({
    onError: (error, { queryKey }) => {
      if (queryKey[0] !== SESSION_KEY) recheckSessionIfRefused(error);
      if (!isAboutTheCaller(queryKey)) recheckStandingIfRefused(error);
    },
  }),
  mutationCache: new MutationCache({
    onError: (error) => {
      recheckSessionIfRefused(error);
      recheckStandingIfRefused(error);
    },
  }),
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
