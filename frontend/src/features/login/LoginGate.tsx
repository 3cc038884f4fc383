import { useQuery } from "@tanstack/react-query";
import { Fragment, type ReactNode } from "react";
import { sessionQuery } from "../../api/session";
import { Loading } from "../../ui/Placeholder";
import { RequestFailed } from "../../ui/RequestFailed";
import { LoginPage } from "./LoginPage";

/**
 * The login form takes the place of the page that was asked for, at that page's address. So there is no "next"
 * address to be tricked with, and the ids in the fragment never move into a query.
 */
export function LoginGate({ children }: { children: ReactNode }) {
  const { data: session, error, refetch } = useQuery(sessionQuery);
  if (!session) return error ? <RequestFailed error={error} what="Playhead" onRetry={refetch} /> : <Loading />;
  if (session.email === null) return <LoginPage expired={session.expired} />;
  return <Fragment key={session.email}>{children}</Fragment>;
}
