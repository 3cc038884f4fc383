import { useQuery } from "@tanstack/react-query";
import { FlaskConical, Inbox, MessagesSquare, Plug, Settings } from "lucide-react";
import { Link, NavLink, Outlet, useLocation, useMatch } from "react-router";
import { projectsQuery } from "../../api/projects";
import { paths } from "../../paths";
import { CrashBoundary } from "../../ui/CrashBoundary";
import { Logo } from "../../ui/Logo";
import { Loading } from "../../ui/Placeholder";
import { RequestFailed } from "../../ui/RequestFailed";
import { AccountMenu } from "./AccountMenu";
import { ProjectSwitcher } from "./ProjectSwitcher";
import styles from "./Shell.module.css";

export function Shell() {
  const { data: projects, error, refetch } = useQuery(projectsQuery);
  const { pathname } = useLocation();
  const projectId = useMatch("/projects/:projectId/*")?.params.projectId;
  const project = projects?.find(({ id }) => id === projectId);

  return (
    <>
      <header className={styles.bar}>
        <Link to="/" className={styles.brand} aria-label="Playhead">
          <Logo size={22} />
          <span>Playhead</span>
        </Link>
        {projects && projects.length > 0 && <ProjectSwitcher projects={projects} current={project} />}
        {project?.is_demo && (
          <span className="badge" data-tone="warning" title="These conversations are made up.">
            <FlaskConical /> Demo data
          </span>
        )}
        {project && (
          <nav className={styles.sections} aria-label="Project">
            <NavLink to={paths.conversations(project.id)}>
              <MessagesSquare /> Conversations
            </NavLink>
            <NavLink to={paths.connect(project.id)}>
              <Plug /> Connect
            </NavLink>
            <NavLink to={paths.ingest(project.id)}>
              <Inbox /> Ingest
            </NavLink>
            <NavLink to={paths.settings(project.id)}>
              <Settings /> Settings
            </NavLink>
          </nav>
        )}
        <AccountMenu role={project?.role} />
      </header>
      <main className={styles.main}>
        <CrashBoundary key={pathname}>
          {projects && <Outlet context={projects} />}
          {!projects && (error ? <RequestFailed error={error} what="Projects" onRetry={refetch} /> : <Loading />)}
        </CrashBoundary>
      </main>
    </>
  );
}
