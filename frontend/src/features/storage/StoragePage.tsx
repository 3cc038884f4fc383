import { useQuery } from "@tanstack/react-query";
import { projectsQuery } from "../../api/projects";
import { may } from "../../api/roles";
import { Notice } from "../../ui/Notice";
import { Page } from "../../ui/Page";
import { useTitle } from "../../ui/useTitle";
import { useProject } from "../shell/useProject";
import { ProjectPeriods } from "./ProjectPeriods";
import { TenantPeriods } from "./TenantPeriods";
import { Usage } from "./Usage";

export function StoragePage() {
  const { project } = useProject();
  const isAdmin = may("manage_project", project);
  // Whether a change shortens a period is judged against these, so they must be fresh.
  useQuery({ ...projectsQuery, staleTime: 0 });
  useTitle("Storage and retention", project.name);
  return (
    <Page
      title="Storage and retention"
      lead="Where recordings are kept, and for how long. A turn's age counts from when Playhead first received it."
    >
      {isAdmin ? (
        <Usage projectId={project.id} />
      ) : (
        <Notice tone="neutral">Only an admin of {project.tenant.name} can change these.</Notice>
      )}
      <ProjectPeriods project={project} isReadOnly={!isAdmin} />
      <TenantPeriods tenant={project.tenant} isReadOnly={!may("manage_tenant", project)} />
    </Page>
  );
}
