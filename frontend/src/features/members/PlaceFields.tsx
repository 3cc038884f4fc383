import { useState } from "react";
import type { Place, ProjectRole, RoleTable } from "../../api/members";
import dialog from "../../ui/FormDialog.module.css";
import { useTenant } from "../tenant/useTenant";
import styles from "./members.module.css";
import { RoleField, RoleOptions } from "./RoleField";
import { leastRoleFor, projectRoles } from "./roleTable";

/** The form's state. Each way of giving access keeps its choices while the other is looked at. */
export function usePlace(table: RoleTable, before?: Place) {
  const { projects } = useTenant();
  const [isLimited, setLimited] = useState(before?.role === null);
  const [role, setRole] = useState(before?.role ?? leastRoleFor(table, "read_payloads"));
  const [grants, setGrants] = useState<Record<string, ProjectRole | "">>(() =>
    Object.fromEntries(before?.projects.map(({ project_id, role }) => [project_id, role]) ?? []),
  );

  function read(): Place {
    if (!isLimited) return { role, projects: [] };
    const granted = projects.flatMap(({ id }) => (grants[id] ? [{ project_id: id, role: grants[id] }] : []));
    if (granted.length === 0) throw new Error("Choose a role in at least one project.");
    return { role: null, projects: granted };
  }

  return { table, isLimited, setLimited, role, setRole, grants, setGrants, read };
}

export function PlaceFields({ place }: { place: ReturnType<typeof usePlace> }) {
  const { projects } = useTenant();
  const { table, isLimited, setLimited, role, setRole, grants, setGrants } = place;
  return (
    <>
      {(projects.length > 0 || isLimited) && (
        <fieldset>
          <legend>Access to</legend>
          <div className={dialog.choices}>
            <label>
              <input type="radio" name="reach" checked={!isLimited} onChange={() => setLimited(false)} />
              The whole tenant
            </label>
            <label>
              <input type="radio" name="reach" checked={isLimited} onChange={() => setLimited(true)} />
              Only some projects
            </label>
          </div>
        </fieldset>
      )}
      {isLimited ? (
        <ul className={styles.grants}>
          {projects.map(({ id, name }) => (
            <li key={id}>
              <label>
                <span className="one-line">{name}</span>
                <select
                  className="input"
                  aria-label={`Role in ${name}`}
                  value={grants[id] ?? ""}
                  onChange={({ target }) => setGrants({ ...grants, [id]: target.value as ProjectRole | "" })}
                >
                  <option value="">No access</option>
                  <RoleOptions roles={projectRoles(table)} />
                </select>
              </label>
            </li>
          ))}
        </ul>
      ) : (
        <RoleField table={table} role={role} onChange={setRole} />
      )}
    </>
  );
}
