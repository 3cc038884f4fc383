import { queryOptions } from "@tanstack/react-query";
import { formatJson } from "../ui/payload/json";
import { api, bodyOf } from "./client";
import type { Schemas } from "./types";

export type Draft = Schemas["AgainDraft"];
export type ModelAnswer = Schemas["ModelAnswer"];
export type ModelApi = Schemas["ModelApi"];
export type Sending = Schemas["SendAgainRequest"];
export type Try = Schemas["Try"];

export interface CallAddress {
  conversation_id: string;
  event_id: string;
}

const AGAIN = "/api/v1/conversations/{conversation_id}/events/{event_id}/again";

export function upstreamsQuery(project_id: string) {
  const params = { path: { project_id }, query: { limit: 1000 } };
  return queryOptions({
    queryKey: ["upstreams", project_id],
    queryFn: ({ signal }) => bodyOf(api.GET("/api/v1/projects/{project_id}/upstreams", { params, signal })),
    select: ({ results }) => results.map(({ name }) => name),
  });
}

/** Without an API, in that of the recorded call. */
export function draftQuery(path: CallAddress, modelApi?: ModelApi) {
  return queryOptions({
    queryKey: ["conversation", path.conversation_id, "again", path.event_id, modelApi],
    queryFn: ({ signal }) => bodyOf(api.GET(AGAIN, { params: { path, query: { api: modelApi } }, signal })),
    staleTime: Number.POSITIVE_INFINITY,
    gcTime: 0,
  });
}

export function sendAgain(path: CallAddress, body: Sending, signal: AbortSignal) {
  return bodyOf(api.POST(AGAIN, { params: { path }, body, bodySerializer: formatJson, signal }));
}
