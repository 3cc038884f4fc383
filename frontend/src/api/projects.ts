import { queryOptions } from "@tanstack/react-query";
import { api, bodyOf } from "./client";
import { everyPage } from "./paging";
import { PROJECTS_KEY } from "./queryClient";
import type { ProjectChange } from "./types";

const INGEST_POLL_MS = 2000;

export const projectsQuery = queryOptions({
  queryKey: [PROJECTS_KEY],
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

export function ingestQuery(project_id: string) {
  return queryOptions({
    queryKey: ["project", project_id, "ingest"],
    queryFn: ({ signal }) =>
      bodyOf(api.GET("/api/v1/projects/{project_id}/ingest", { params: { path: { project_id } }, signal })),
    refetchInterval: INGEST_POLL_MS,
  });
}

export function retryQuarantined(project_id: string) {
  return bodyOf(api.POST("/api/v1/projects/{project_id}/quarantine/retry", { params: { path: { project_id } } }));
}

export function changeProject(project_id: string, body: ProjectChange) {
  return bodyOf(api.PATCH("/api/v1/projects/{project_id}", { params: { path: { project_id } }, body }));
}
