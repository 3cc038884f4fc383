import { queryOptions } from "@tanstack/react-query";
import { api, bodyOf } from "./client";
import { isOutOfReach } from "./errors";
import type { Schemas } from "./types";

export type KeyState = Schemas["KeyRotation"];

const POLL_MS = 1000;

export function isRotating(state: KeyState | undefined): boolean {
  return Boolean(state?.started_at && !state.completed_at);
}

export function keyRotationQuery(tenant_id: string) {
  const params = { path: { tenant_id } };
  return queryOptions({
    queryKey: ["tenant", tenant_id, "key-rotation"],
    queryFn: ({ signal }) => bodyOf(api.GET("/api/v1/tenants/{tenant_id}/key-rotation", { params, signal })),
    refetchInterval: ({ state }) => isRotating(state.data) && !isOutOfReach(state.error) && POLL_MS,
  });
}

export function startKeyRotation(tenant_id: string) {
  return bodyOf(api.POST("/api/v1/tenants/{tenant_id}/key-rotation", { params: { path: { tenant_id } } }));
}
