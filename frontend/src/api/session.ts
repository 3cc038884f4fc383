import { queryOptions } from "@tanstack/react-query";
import { api, bodyOf, setCsrfToken } from "./client";
import { queryClient, SESSION_KEY } from "./queryClient";
import type { Login, Session } from "./types";

export interface SessionState {
  email: string | null;
  is_operator: boolean;
  was_removed: boolean;
  sign_in: Session["sign_in"];
  /** Someone was logged in here, and did not log out from this tab. */
  expired: boolean;
}

export const sessionQuery = queryOptions({
  queryKey: [SESSION_KEY],
  queryFn: async ({ signal }): Promise<SessionState> => adopt(await bodyOf(api.GET("/api/v1/session", { signal }))),
  // So that an answer asked for ahead of the page is not asked for again as the page appears.
  staleTime: 1000,
});

export async function logIn(body: Login): Promise<{ needsCode: boolean }> {
  const outcome = await bodyOf(api.POST("/api/v1/session", { body }));
  if (!outcome.needs_code) await replaceSession(outcome);
  return { needsCode: outcome.needs_code };
}

export async function logOut(): Promise<void> {
  await replaceSession(await bodyOf(api.DELETE("/api/v1/session")));
}

async function replaceSession(session: Session): Promise<void> {
  await queryClient.cancelQueries(sessionQuery);
  queryClient.setQueryData(sessionQuery.queryKey, { ...adopt(session), expired: false });
}

/** What one member has read must not be left for the next. */
function adopt({ email, csrf_token, is_operator, was_removed, sign_in }: Session): SessionState {
  const before = queryClient.getQueryData<SessionState>([SESSION_KEY]);
  setCsrfToken(csrf_token);
  if (before && before.email !== email) {
    queryClient.removeQueries({ predicate: ({ queryKey }) => queryKey[0] !== SESSION_KEY });
  }
  const expired = email === null && Boolean(before?.email || before?.expired);
  return { email, is_operator, was_removed, sign_in, expired };
}
