import { queryOptions } from "@tanstack/react-query";
import { api, bodyOf } from "./client";
import { everyPage } from "./paging";

export const projectsQuery = queryOptions({
  queryKey: ["projects"],
  queryFn: ({ signal }) => everyPage((query) => bodyOf(api.GET("/api/v1/projects", { params: { query }, signal }))),
  staleTime: 30_000,
});

export function statsQuery(project_id: string) {
  return queryOptions({
    queryKey: ["project", project_id, "stats"],
    queryFn: ({ signal }) =>
      bodyOf(api.GET("/api/v1/projects/{project_id}/stats", { params: { path: { project_id } }, signal })),
  });
}

export function createIngestKey(project_id: string, name: string) {
  return bodyOf(api.POST("/api/v1/projects/{project_id}/keys", { params: { path: { project_id } }, body: { name } }));
}
