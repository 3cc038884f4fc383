import { Check } from "lucide-react";
import type { RoleTable } from "../../api/members";
import { codeInWords } from "../../ui/format";
import styles from "./members.module.css";
import { gives } from "./roleTable";

export function RolesTable({ table }: { table: RoleTable }) {
  return (
    <>
      <table className={styles.roles} aria-label="Roles">
        <thead>
          <tr>
            <th scope="col">May</th>
            {table.roles.map((role) => (
              <th key={role} scope="col">
                <span>{codeInWords(role)}</span>
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {table.abilities.map((ability) => (
            <tr key={ability.name}>
              <th scope="row">
                {ability.description}
                {ability.is_tenant_wide && "\u00a0*"}
              </th>
              {table.roles.map((role) => (
                <td key={role}>
                  {gives(table, role, ability) && <Check />}
                  <span className="for-screen-readers">{gives(table, role, ability) ? "Yes" : "No"}</span>
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
      <p className="faint">* Needs the role in the whole tenant. A role in single projects does not give it.</p>
    </>
  );
}
