import { infiniteQueryOptions, queryOptions } from "@tanstack/react-query";
import { api, bodyOf } from "./client";
import { isOutOfReach } from "./errors";
import { BY_CURSOR } from "./paging";
import type { operations } from "./schema";
import type { Project, Schemas } from "./types";

export type Erasure = Schemas["Erasure"];
export type ErasurePreview = Schemas["ErasurePreview"];
export type Subject = Schemas["SubjectRequest"];
export type IdList = Schemas["IdList"];
export type ListChoices = NonNullable<operations["read_id_list"]["parameters"]["query"]>;

const POLL_MS = { pending: 1000, failed: 3000, held: 10_000, complete: false } as const;
const HISTORY_POLL_MS = 3000;

export function previewErasure(tenant_id: string, body: Subject, signal: AbortSignal) {
  const params = { path: { tenant_id } };
  return bodyOf(api.POST("/api/v1/tenants/{tenant_id}/erasures/preview", { params, body, signal }));
}

export function createErasure(tenant_id: string, body: Subject) {
  return bodyOf(api.POST("/api/v1/tenants/{tenant_id}/erasures", { params: { path: { tenant_id } }, body }));
}

export function erasureQuery(erasure_id: string) {
  return queryOptions({
    queryKey: ["erasures", erasure_id],
    queryFn: ({ signal }) =>
      bodyOf(api.GET("/api/v1/erasures/{erasure_id}", { params: { path: { erasure_id } }, signal })),
    refetchInterval: ({ state }) => !isOutOfReach(state.error) && POLL_MS[state.data?.status ?? "failed"],
  });
}

export function historyQuery(tenant_id: string) {
  return infiniteQueryOptions({
    queryKey: ["erasures", "of", tenant_id],
    queryFn: ({ pageParam, signal }) => {
      const params = { path: { tenant_id }, query: { cursor: pageParam, limit: 20 } };
      return bodyOf(api.GET("/api/v1/tenants/{tenant_id}/erasures", { params, signal }));
    },
    ...BY_CURSOR,
    refetchInterval: HISTORY_POLL_MS,
  });
}

/** As bytes, since they are what is signed. */
export function receiptFile(erasure_id: string): Promise<Blob> {
  const params = { path: { erasure_id } };
  return bodyOf(api.GET("/api/v1/erasures/{erasure_id}/receipt", { params, parseAs: "blob" }));
}

export function readIdList(tenant_id: string, file: Blob, query: ListChoices, signal: AbortSignal) {
  const params = { path: { tenant_id }, query };
  const raw = { body: "", bodySerializer: () => file, headers: { "Content-Type": "application/octet-stream" } };
  return bodyOf(api.POST("/api/v1/tenants/{tenant_id}/id-lists", { params, signal, ...raw }));
}

export function exportEndUser(tenant_id: string, user_id: string): Promise<Blob> {
  const params = { path: { tenant_id } };
  return bodyOf(
    api.POST("/api/v1/tenants/{tenant_id}/end-users/export", { params, body: { user_id }, parseAs: "blob" }),
  );
}

export function deleteProject({ id, slug }: Project) {
  const params = { path: { project_id: id }, query: { confirm: slug } };
  return bodyOf(api.DELETE("/api/v1/projects/{project_id}", { params }));
}

export function deleteTenant({ id, slug }: Project["tenant"]) {
  const params = { path: { tenant_id: id }, query: { confirm: slug } };
  return bodyOf(api.DELETE("/api/v1/tenants/{tenant_id}", { params }));
}
