import { queryOptions } from "@tanstack/react-query";
import { api, bodyOf } from "./client";
import { everyPage } from "./paging";
import type { Schemas } from "./types";

export type Hold = Schemas["Hold"];

export const LONGEST_REASON = 1000;

export function holdsQuery(project_id: string, conversation_id?: string) {
  const path = { project_id };
  return queryOptions({
    queryKey: ["project", project_id, "holds", conversation_id],
    // An erasure may have come to wait on one since it was last looked at.
    staleTime: 0,
    queryFn: ({ signal }) =>
      everyPage((paging) => {
        const query = { ...paging, conversation_id };
        return bodyOf(api.GET("/api/v1/projects/{project_id}/holds", { params: { path, query }, signal }));
      }),
  });
}

export function placeHold(conversation_id: string, reason: string) {
  const params = { path: { conversation_id } };
  return bodyOf(api.POST("/api/v1/conversations/{conversation_id}/holds", { params, body: { reason } }));
}

export function releaseHold(hold_id: string) {
  return bodyOf(api.DELETE("/api/v1/holds/{hold_id}", { params: { path: { hold_id } } }));
}
