import { lazy, Suspense } from "react";
import { Navigate, useOutletContext, useParams } from "react-router";
import type { Project } from "../../api/types";
import { paths } from "../../paths";
import { Loading } from "../../ui/Placeholder";
import { recall } from "../../ui/preferences";
import { homeProject, projectsOf } from "./projectChoice";

const NoProjects = lazy(async () => ({ default: (await import("./NoProjects")).NoProjects }));

/** Of the whole app, or of the tenant that the address names. */
export function HomePage() {
  const { tenantId } = useParams();
  const projects = useOutletContext<Project[]>();
  const project = homeProject(tenantId ? projectsOf(tenantId, projects) : projects, recall("project"));
  if (project) return <Navigate to={paths.conversations(project.id)} replace />;
  return (
    <Suspense fallback={<Loading />}>
      <NoProjects tenantId={tenantId} />
    </Suspense>
  );
}
