import type { Project } from "../../api/types";

export function homeProject(projects: Project[], lastUsedId: string | null): Project | undefined {
  return projects.find(({ id }) => id === lastUsedId) ?? projects.find(({ is_demo }) => is_demo) ?? projects[0];
}

export function byTenant(projects: Project[]): { tenant: Project["tenant"]; projects: Project[] }[] {
  const tenants = new Map(projects.map(({ tenant }) => [tenant.id, tenant]));
  return [...tenants.values()].map((tenant) => ({
    tenant,
    projects: projects.filter((project) => project.tenant.id === tenant.id),
  }));
}
