import { queryOptions } from "@tanstack/react-query";
import { changing } from "./changing";
import { api, bodyOf } from "./client";
import { everyPage } from "./paging";
import type { Schemas } from "./types";

export type HostedTenant = Schemas["HostedTenant"];
export type ChosenQuotas = Schemas["ChosenQuotas"];
export type NewTenant = Schemas["NewTenantRequest"];

export const hostedTenantsQuery = queryOptions({
  queryKey: ["operator", "tenants"],
  queryFn: ({ signal }) =>
    everyPage((query) => bodyOf(api.GET("/api/v1/operator/tenants", { params: { query }, signal }))),
  refetchInterval: 10_000,
});

export function createTenant(body: NewTenant) {
  return changing(bodyOf(api.POST("/api/v1/operator/tenants", { body })), hostedTenantsQuery.queryKey);
}

export function inviteFirstOwner(tenant_id: string, owner_email: string) {
  const request = { params: { path: { tenant_id } }, body: { owner_email } };
  return changing(
    bodyOf(api.POST("/api/v1/operator/tenants/{tenant_id}/invitation", request)),
    hostedTenantsQuery.queryKey,
  );
}

export function setQuotas(tenant_id: string, body: Partial<ChosenQuotas>) {
  const request = { params: { path: { tenant_id } }, body };
  return changing(
    bodyOf(api.PATCH("/api/v1/operator/tenants/{tenant_id}/quotas", request)),
    hostedTenantsQuery.queryKey,
  );
}
