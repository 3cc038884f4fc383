import { FolderOpen } from "lucide-react";
import { Navigate, useOutletContext } from "react-router";
import type { Project } from "../../api/types";
import { paths } from "../../paths";
import { Placeholder } from "../../ui/Placeholder";
import { recall } from "../../ui/preferences";
import { useTitle } from "../../ui/useTitle";
import { homeProject } from "./projectChoice";

export function HomePage() {
  const project = homeProject(useOutletContext<Project[]>(), recall("project"));
  return project ? <Navigate to={paths.conversations(project.id)} replace /> : <NoProjects />;
}

function NoProjects() {
  useTitle("No projects");
  return (
    <Placeholder Icon={FolderOpen} title="You have no projects yet">
      Ask whoever runs this server to add you to a tenant with <code>playhead admin add-member</code>, or to create a
      project with <code>playhead admin bootstrap</code>.
    </Placeholder>
  );
}
