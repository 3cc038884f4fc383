import type { Project } from "../../api/types";

export function homeProject(projects: Project[], lastUsedId: string | null): Project | undefined {
  return projects.find(({ id }) => id === lastUsedId) ?? projects.find(({ is_demo }) => is_demo) ?? projects[0];
}

export function projectsOf(tenantId: string | undefined, projects: Project[]): Project[] {
  return projects.filter(({ tenant }) => tenant.id === tenantId);
}

/** With those of `known` that have no projects, last, so that the menu does not shift when they arrive. */
export function byTenant(projects: Project[], known: Project["tenant"][] = []) {
  const tenants = new Map([...projects.map(({ tenant }) => tenant), ...known].map((tenant) => [tenant.id, tenant]));
  return [...tenants.values()].map((tenant) => ({ tenant, projects: projectsOf(tenant.id, projects) }));
}
