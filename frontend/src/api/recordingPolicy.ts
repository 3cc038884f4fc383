import { keepPreviousData, queryOptions } from "@tanstack/react-query";
import { api, bodyOf } from "./client";
import type { Schemas } from "./types";

export type RecordingPolicy = Schemas["RecordingPolicy"];

export function recordingPolicyQuery(project_id: string) {
  const params = { path: { project_id } };
  return queryOptions({
    queryKey: ["project", project_id, "recording policy"],
    queryFn: ({ signal }) => bodyOf(api.GET("/api/v1/projects/{project_id}/recording", { params, signal })),
  });
}

export function recordingPreviewQuery(project_id: string, sampled_share: number) {
  const params = { path: { project_id }, query: { sampled_share } };
  return queryOptions({
    queryKey: ["project", project_id, "recording preview", sampled_share],
    queryFn: ({ signal }) => bodyOf(api.GET("/api/v1/projects/{project_id}/recording/preview", { params, signal })),
    placeholderData: keepPreviousData,
  });
}

export function setRecordingPolicy(project_id: string, body: Schemas["RecordingChangeRequest"]) {
  return bodyOf(api.PUT("/api/v1/projects/{project_id}/recording", { params: { path: { project_id } }, body }));
}
