import { queryOptions } from "@tanstack/react-query";
import { changing } from "./changing";
import { api, bodyOf } from "./client";
import { everyPage } from "./paging";
import { STANDING_KEYS } from "./queryClient";
import type { Schemas } from "./types";

export type Member = Schemas["Member"];
export type Invitation = Schemas["Invitation"];
export type SentInvitation = Schemas["SentInvitation"];
export type RoleTable = Schemas["Roles"];
export type ProjectRole = Schemas["ProjectRole"];
/** A role in the whole tenant, or else one in each of some projects. */
export type Place = Pick<Member, "role" | "projects">;

export const rolesQuery = queryOptions({
  queryKey: ["roles"],
  queryFn: ({ signal }) => bodyOf(api.GET("/api/v1/roles", { signal })),
  staleTime: Infinity,
});

export function membersQuery(tenant_id: string) {
  return queryOptions({
    queryKey: ["tenant", tenant_id, "members"],
    queryFn: ({ signal }) =>
      everyPage((query) =>
        bodyOf(api.GET("/api/v1/tenants/{tenant_id}/members", { params: { path: { tenant_id }, query }, signal })),
      ),
  });
}

export function invitationsQuery(tenant_id: string) {
  return queryOptions({
    queryKey: ["tenant", tenant_id, "invitations"],
    queryFn: ({ signal }) =>
      everyPage((query) =>
        bodyOf(api.GET("/api/v1/tenants/{tenant_id}/invitations", { params: { path: { tenant_id }, query }, signal })),
      ),
  });
}

export function changeMember(tenantId: string, { id: member_id, is_you }: Member, body: Place) {
  const change = bodyOf(api.PATCH("/api/v1/members/{member_id}", { params: { path: { member_id } }, body }));
  return changing(change, ["tenant", tenantId], ...(is_you ? STANDING_KEYS : []));
}

export function removeMember(tenantId: string, member_id: string) {
  const removal = bodyOf(api.DELETE("/api/v1/members/{member_id}", { params: { path: { member_id } } }));
  return changing(removal, ["tenant", tenantId]);
}

export function invite(tenant_id: string, email: string, place: Place) {
  const request = { params: { path: { tenant_id } }, body: { email, ...place } };
  return changing(bodyOf(api.POST("/api/v1/tenants/{tenant_id}/invitations", request)), ["tenant", tenant_id]);
}

export function revokeInvitation(tenantId: string, invitation_id: string) {
  const params = { path: { invitation_id } };
  return changing(bodyOf(api.DELETE("/api/v1/invitations/{invitation_id}", { params })), ["tenant", tenantId]);
}
