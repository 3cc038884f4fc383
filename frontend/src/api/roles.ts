import type { Project, Role } from "./types";

const LEAST_TO_MOST: Role[] = ["analyst", "viewer", "member", "admin", "owner"];

const LEAST_ROLE = {
  readPayloads: "viewer",
  annotate: "member",
  manageKeys: "admin",
  manageProject: "admin",
} satisfies Record<string, Role>;

/** Decides only what is offered. The server decides what is allowed. */
export function may(action: keyof typeof LEAST_ROLE, { role }: Project): boolean {
  return LEAST_TO_MOST.indexOf(role) >= LEAST_TO_MOST.indexOf(LEAST_ROLE[action]);
}
