import { changing } from "./changing";
import { api, bodyOf } from "./client";
import { queryClient, STANDING_KEYS } from "./queryClient";
import { sessionQuery } from "./session";
import type { Schemas } from "./types";

export function renameTenant(tenant_id: string, name: string) {
  const request = { params: { path: { tenant_id } }, body: { name } };
  return changing(bodyOf(api.PATCH("/api/v1/tenants/{tenant_id}", request)), ...STANDING_KEYS);
}

export function createProject(tenant_id: string, body: Schemas["NewProjectRequest"]) {
  const request = { params: { path: { tenant_id } }, body };
  return changing(bodyOf(api.POST("/api/v1/tenants/{tenant_id}/projects", request)), ...STANDING_KEYS);
}

export async function leaveTenant(tenant_id: string): Promise<void> {
  await bodyOf(api.DELETE("/api/v1/tenants/{tenant_id}/membership", { params: { path: { tenant_id } } }));
  // An account goes with its last tenant. That is no session to "carry on" with.
  const session = await queryClient.fetchQuery({ ...sessionQuery, staleTime: 0 });
  queryClient.setQueryData(sessionQuery.queryKey, { ...session, expired: false });
  if (session.email) await Promise.all(STANDING_KEYS.map((queryKey) => queryClient.refetchQueries({ queryKey })));
}
