import { queryOptions } from "@tanstack/react-query";
import { changing } from "./changing";
import { api, bodyOf } from "./client";
import { everyPage } from "./paging";
import type { Schemas } from "./types";

export type IngestKey = Schemas["IngestKey"];

export function ingestKeysQuery(project_id: string) {
  return queryOptions({
    queryKey: ["project", project_id, "keys"],
    queryFn: ({ signal }) =>
      everyPage((query) =>
        bodyOf(api.GET("/api/v1/projects/{project_id}/keys", { params: { path: { project_id }, query }, signal })),
      ),
  });
}

export function createIngestKey(project_id: string, body: Schemas["IngestKeyRequest"]) {
  const creation = bodyOf(api.POST("/api/v1/projects/{project_id}/keys", { params: { path: { project_id } }, body }));
  return changing(creation, ingestKeysQuery(project_id).queryKey);
}

export function revokeIngestKey(projectId: string, key_id: string) {
  const revocation = bodyOf(api.DELETE("/api/v1/keys/{key_id}", { params: { path: { key_id } } }));
  return changing(revocation, ingestKeysQuery(projectId).queryKey);
}

export function tokensQuery(tenant_id: string) {
  return queryOptions({
    queryKey: ["tenant", tenant_id, "tokens"],
    queryFn: ({ signal }) =>
      everyPage((query) =>
        bodyOf(api.GET("/api/v1/tenants/{tenant_id}/tokens", { params: { path: { tenant_id }, query }, signal })),
      ),
  });
}

export function createToken(tenant_id: string, body: Schemas["ApiTokenRequest"]) {
  const creation = bodyOf(api.POST("/api/v1/tenants/{tenant_id}/tokens", { params: { path: { tenant_id } }, body }));
  return changing(creation, tokensQuery(tenant_id).queryKey);
}

export function revokeToken(tenantId: string, token_id: string) {
  const revocation = bodyOf(api.DELETE("/api/v1/tokens/{token_id}", { params: { path: { token_id } } }));
  return changing(revocation, tokensQuery(tenantId).queryKey);
}
