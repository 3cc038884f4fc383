import { projectsQuery } from "../../api/projects";
import { queryClient, SESSION_KEY } from "../../api/queryClient";

/** Drops what earlier pages have read, which would otherwise be shown again on going back. */
export function forgetRecordings(): void {
  const kept: unknown[] = [SESSION_KEY, projectsQuery.queryKey[0], "erasures"];
  queryClient.removeQueries({ predicate: ({ queryKey }) => !kept.includes(queryKey[0]) });
  void queryClient.invalidateQueries(projectsQuery);
}
