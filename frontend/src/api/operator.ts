import { queryOptions } from "@tanstack/react-query";
import { api, bodyOf } from "./client";
import { everyPage } from "./paging";
import { queryClient } from "./queryClient";
import type { components } from "./schema";

export type HostedTenant = components["schemas"]["HostedTenant"];
export type ChosenQuotas = components["schemas"]["ChosenQuotas"];
export type NewTenant = components["schemas"]["NewTenantRequest"];

export const hostedTenantsQuery = queryOptions({
  queryKey: ["operator", "tenants"],
  queryFn: ({ signal }) =>
    everyPage((query) => bodyOf(api.GET("/api/v1/operator/tenants", { params: { query }, signal }))),
  refetchInterval: 10_000,
});

async function thenReload<Answer>(change: Promise<Answer>): Promise<Answer> {
  const answer = await change;
  await queryClient.invalidateQueries({ queryKey: hostedTenantsQuery.queryKey });
  return answer;
}

export function createTenant(body: NewTenant) {
  return thenReload(bodyOf(api.POST("/api/v1/operator/tenants", { body })));
}

export function inviteFirstOwner(tenant_id: string, owner_email: string) {
  const request = { params: { path: { tenant_id } }, body: { owner_email } };
  return thenReload(bodyOf(api.POST("/api/v1/operator/tenants/{tenant_id}/invitation", request)));
}

export function setQuotas(tenant_id: string, body: Partial<ChosenQuotas>) {
  const request = { params: { path: { tenant_id } }, body };
  return thenReload(bodyOf(api.PATCH("/api/v1/operator/tenants/{tenant_id}/quotas", request)));
}
