import { queryOptions } from "@tanstack/react-query";
import { api, bodyOf } from "./client";
import { queryClient, STANDING_KEYS } from "./queryClient";
import { sessionQuery } from "./session";
import type { Schemas } from "./types";

export type InvitationPreview = Schemas["InvitationPreview"];

export function previewQuery(secret: string) {
  return queryOptions({
    queryKey: ["invitation", secret],
    queryFn: ({ signal }) => bodyOf(api.POST("/api/v1/invitations/preview", { body: { secret }, signal })),
    gcTime: 0,
  });
}

export async function acceptInvitation(secret: string, password: string | undefined): Promise<void> {
  await bodyOf(api.POST("/api/v1/invitations/accept", { body: { secret, password } }));
  for (const queryKey of STANDING_KEYS) queryClient.removeQueries({ queryKey });
  // A new account has been logged in.
  await queryClient.invalidateQueries(sessionQuery);
}
