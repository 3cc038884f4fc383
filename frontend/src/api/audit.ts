import { infiniteQueryOptions } from "@tanstack/react-query";
import { api, bodyOf } from "./client";
import { BY_CURSOR } from "./paging";
import type { operations } from "./schema";
import type { Schemas } from "./types";

export type AuditEntry = Schemas["AuditEntry"];
export type AuditAction = AuditEntry["action"];
export type AuditFilters = Omit<
  NonNullable<operations["list_audit_entries"]["parameters"]["query"]>,
  "cursor" | "limit"
>;

const PAGE_SIZE = 50;

export function auditQuery(tenant_id: string, filters: AuditFilters) {
  return infiniteQueryOptions({
    queryKey: ["tenant", tenant_id, "audit", filters],
    queryFn: ({ pageParam: cursor, signal }) => {
      const params = { path: { tenant_id }, query: { ...filters, cursor, limit: PAGE_SIZE } };
      return bodyOf(api.GET("/api/v1/tenants/{tenant_id}/audit", { params, signal }));
    },
    ...BY_CURSOR,
    // Coming back would otherwise read every page again, one after another.
    gcTime: 0,
  });
}

/** For a plain link, so that the browser streams a long log to disk. */
export function auditFileAddress(tenantId: string, filters: AuditFilters, format: "csv" | "jsonl"): string {
  const given = Object.entries({ ...filters, format }).filter(([, value]) => value !== undefined);
  return `/api/v1/tenants/${tenantId}/audit/export?${new URLSearchParams(given)}`;
}
