import { useQuery } from "@tanstack/react-query";
import { useEffect } from "react";
import { Outlet, useOutletContext, useParams } from "react-router";
import { statsQuery } from "../../api/projects";
import type { Project } from "../../api/types";
import { remember } from "../../ui/preferences";
import { Missing, useLastSeen } from "./Missing";
import { ProjectNotices } from "./ProjectNotices";
import { RoleChange } from "./RoleChange";
import type { ProjectContext } from "./useProject";

const POLL_MS = { untilFirstSpan: 1000, usual: 5000 };

export function ProjectLayout() {
  const { projectId } = useParams();
  const project = useOutletContext<Project[]>().find(({ id }) => id === projectId);
  const lastSeen = useLastSeen(projectId, project);
  return project ? <ProjectPages key={project.id} project={project} /> : <Missing what="Project" lastSeen={lastSeen} />;
}

function ProjectPages({ project }: { project: Project }) {
  useEffect(() => remember("project", project.id), [project.id]);
  const { data: stats, error } = useQuery({
    ...statsQuery(project.id),
    refetchInterval: ({ state }) => (state.data?.events === 0 ? POLL_MS.untilFirstSpan : POLL_MS.usual),
  });
  return (
    <>
      <RoleChange within={project} />
      <ProjectNotices projectId={project.id} stats={stats} error={error} />
      <Outlet context={{ project, stats } satisfies ProjectContext} />
    </>
  );
}
