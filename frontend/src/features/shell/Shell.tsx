import { useQuery } from "@tanstack/react-query";
import { FlaskConical } from "lucide-react";
import { Link, Outlet, useLocation, useMatch } from "react-router";
import { projectsQuery } from "../../api/projects";
import { pollStanding } from "../../api/queryClient";
import { CrashBoundary } from "../../ui/CrashBoundary";
import { Logo } from "../../ui/Logo";
import { Loading } from "../../ui/Placeholder";
import { recall } from "../../ui/preferences";
import { RequestFailed } from "../../ui/RequestFailed";
import { TimeRangeProvider } from "../range/TimeRangeProvider";
import { AccountMenu } from "./AccountMenu";
import { ProjectSwitcher } from "./ProjectSwitcher";
import { homeProject, projectsOf } from "./projectChoice";
import { Sections } from "./Sections";
import styles from "./Shell.module.css";

export function Shell() {
  const { data: projects, error, refetch } = useQuery({ ...projectsQuery, refetchInterval: pollStanding });
  const { pathname } = useLocation();
  const projectId = useMatch("/projects/:projectId/*")?.params.projectId;
  const tenantId = useMatch("/tenants/:tenantId/*")?.params.tenantId;
  // A tenant's settings keep the bar of the project that they were opened from, which is the way back.
  const project = tenantId
    ? homeProject(projectsOf(tenantId, projects ?? []), recall("project"))
    : projects?.find(({ id }) => id === projectId);

  return (
    <TimeRangeProvider>
      <header className={styles.bar}>
        <Link to="/" className={styles.brand} aria-label="Playhead">
          <Logo size={22} />
          <span>Playhead</span>
        </Link>
        {projects && <ProjectSwitcher projects={projects} current={project} tenantId={tenantId} />}
        {project?.is_demo && (
          <span className="badge" data-tone="warning" title="These conversations are made up.">
            <FlaskConical /> Demo data
          </span>
        )}
        {project && <Sections projectId={project.id} isInTenantSettings={tenantId !== undefined} />}
        <AccountMenu role={project?.role} />
      </header>
      <main className={styles.main}>
        <CrashBoundary key={pathname}>
          {projects && <Outlet context={projects} />}
          {!projects && (error ? <RequestFailed error={error} what="Projects" onRetry={refetch} /> : <Loading />)}
        </CrashBoundary>
      </main>
    </TimeRangeProvider>
  );
}
