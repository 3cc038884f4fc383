import { queryOptions } from "@tanstack/react-query";
import { api, bodyOf } from "./client";
import type { Schemas } from "./types";

export type QuotaRefusal = Schemas["QuotaRefusal"];
export type QuotaWarnings = Schemas["QuotaWarnings"];

const POLL_MS = { usage: 5000, warnings: 15_000 };

export function quotasQuery(tenant_id: string) {
  return queryOptions({
    queryKey: ["tenant", tenant_id, "quotas"],
    queryFn: ({ signal }) =>
      bodyOf(api.GET("/api/v1/tenants/{tenant_id}/quotas", { params: { path: { tenant_id } }, signal })),
    refetchInterval: POLL_MS.usage,
  });
}

export function quotaWarningsQuery(project_id: string) {
  return queryOptions({
    queryKey: ["project", project_id, "quota-warnings"],
    queryFn: ({ signal }) =>
      bodyOf(api.GET("/api/v1/projects/{project_id}/quota-warnings", { params: { path: { project_id } }, signal })),
    refetchInterval: POLL_MS.warnings,
  });
}
