import { queryOptions } from "@tanstack/react-query";
import { api, bodyOf } from "./client";
import { isOutOfReach } from "./errors";
import type { Schemas } from "./types";

export type Storage = Schemas["Storage"];
export type TierUsage = Schemas["TierUsage"];
export type RetentionPreview = Schemas["RetentionPreview"];
export type TenantChange = Schemas["TenantPeriodsRequest"];

const POLL_MS = 10_000;

export function storageQuery(project_id: string) {
  const params = { path: { project_id } };
  return queryOptions({
    queryKey: ["project", project_id, "storage"],
    queryFn: ({ signal }) => bodyOf(api.GET("/api/v1/projects/{project_id}/storage", { params, signal })),
    refetchInterval: ({ state }) => !isOutOfReach(state.error) && POLL_MS,
  });
}

export function previewProjectRetention(project_id: string, retention_seconds: number | null, signal: AbortSignal) {
  const request = { params: { path: { project_id } }, body: { retention_seconds }, signal };
  return bodyOf(api.POST("/api/v1/projects/{project_id}/retention/preview", request));
}

export function previewTenantRetention(tenant_id: string, body: TenantChange, signal: AbortSignal) {
  const params = { path: { tenant_id } };
  return bodyOf(api.POST("/api/v1/tenants/{tenant_id}/retention/preview", { params, body, signal }));
}

export function changeTenant(tenant_id: string, body: TenantChange) {
  return bodyOf(api.PATCH("/api/v1/tenants/{tenant_id}", { params: { path: { tenant_id } }, body }));
}
