import type { Place } from "../../api/members";
import { codeInWords, plural } from "../../ui/format";
import { projectName, useTenant } from "../tenant/useTenant";

const MOST_LISTED = 3;

export function PlaceSummary({ place: { role, projects: grants } }: { place: Place }) {
  const { projects } = useTenant();
  if (role) return <p>{codeInWords(role)}</p>;
  if (grants.length === 0) return <p className="faint">No projects</p>;
  return (
    <ul>
      {grants.slice(0, MOST_LISTED).map(({ project_id, role }) => (
        <li key={project_id}>
          {codeInWords(role)} <span className="faint">in {projectName(project_id, projects)}</span>
        </li>
      ))}
      {grants.length > MOST_LISTED && (
        <li className="faint">and {plural(grants.length - MOST_LISTED, "more project")}</li>
      )}
    </ul>
  );
}
