import { useOutletContext } from "react-router";
import type { Tenant } from "../../api/tenants";
import type { Project } from "../../api/types";

export interface TenantContext {
  tenant: Tenant;
  /** Those that the caller has a role in. */
  projects: Project[];
}

/** For the pages within TenantSettings. */
export function useTenant(): TenantContext {
  return useOutletContext();
}

/** Tokens, roles and audit entries outlast the projects that they name. */
export function projectName(id: string, projects: Project[]): string {
  return projects.find((project) => project.id === id)?.name ?? "a deleted project";
}
