import { matchPath } from "react-router";
import { conversationQuery, eventQuery, eventsQuery, turnsQuery } from "../../api/conversations";
import { projectsQuery } from "../../api/projects";
import { queryClient } from "../../api/queryClient";
import { may } from "../../api/roles";
import { sessionQuery } from "../../api/session";
import { paths } from "../../paths";

/**
 * Asks at once for all that a replay's first screen needs, rather than as each layer of the app appears. True if it
 * came as far as a step's payload.
 */
export async function preloadReplay({ pathname, search }: Location): Promise<boolean> {
  const { projectId, id } = matchPath(paths.replay(":projectId", ":id"), pathname)?.params ?? {};
  if (!id) return false;
  const events = queryClient.prefetchInfiniteQuery(eventsQuery(id));
  const projects = queryClient.prefetchQuery(projectsQuery);
  void queryClient.prefetchQuery(sessionQuery);
  void queryClient.prefetchQuery(conversationQuery(id));
  void queryClient.prefetchQuery(turnsQuery(id));

  await projects;
  const project = queryClient.getQueryData(projectsQuery.queryKey)?.find((project) => project.id === projectId);
  if (!project || !may("read_payloads", project)) return false;
  const named = new URLSearchParams(search).get("step");
  if (!named) await events;
  const [page] = queryClient.getQueryData(eventsQuery(id).queryKey)?.pages ?? [];
  const eventId = named || page?.results.find(({ folded_into }) => folded_into === null)?.id;
  if (eventId) await queryClient.prefetchQuery(eventQuery(id, eventId));
  return Boolean(eventId);
}
