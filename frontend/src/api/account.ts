import { queryOptions } from "@tanstack/react-query";
import { changing } from "./changing";
import { api, bodyOf } from "./client";
import type { Schemas } from "./types";

export type Account = Schemas["Account"];
export type CurrentPassword = Schemas["CurrentPasswordRequest"];

export const accountQuery = queryOptions({
  queryKey: ["account"],
  queryFn: ({ signal }) => bodyOf(api.GET("/api/v1/account", { signal })),
});

export function changePassword(body: Schemas["PasswordChangeRequest"]) {
  return changing(bodyOf(api.PUT("/api/v1/account/password", { body })), accountQuery.queryKey);
}

export function beginTotp(body: CurrentPassword) {
  return bodyOf(api.POST("/api/v1/account/totp", { body }));
}

export function confirmTotp(code: string) {
  return changing(bodyOf(api.POST("/api/v1/account/totp/confirm", { body: { code } })), accountQuery.queryKey);
}

export function disableTotp(body: CurrentPassword) {
  return changing(bodyOf(api.POST("/api/v1/account/totp/disable", { body })), accountQuery.queryKey);
}

export function replaceRecoveryCodes(body: CurrentPassword) {
  return changing(bodyOf(api.POST("/api/v1/account/recovery-codes", { body })), accountQuery.queryKey);
}

export function emailPasswordReset(email: string) {
  return bodyOf(api.POST("/api/v1/password-reset", { body: { email } }));
}

export function resetPassword(body: Schemas["PasswordResetRequest"]) {
  return bodyOf(api.POST("/api/v1/password-reset/complete", { body }));
}

export function issuePasswordReset(member_id: string) {
  return bodyOf(api.POST("/api/v1/members/{member_id}/password-reset", { params: { path: { member_id } } }));
}
