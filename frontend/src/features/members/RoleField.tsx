import { Check } from "lucide-react";
import type { RoleTable } from "../../api/members";
import type { Role } from "../../api/types";
import dialog from "../../ui/FormDialog.module.css";
import { codeInWords } from "../../ui/format";
import { Select } from "../../ui/Select";
import { useTenant } from "../tenant/useTenant";
import styles from "./members.module.css";
import { gives, rolesUpTo } from "./roleTable";

interface Props {
  table: RoleTable;
  role: Role;
  isInOneProject?: boolean;
  onChange: (role: Role) => void;
}

/** Offers the roles that the caller may give, and spells out the one that is chosen. */
export function RoleField({ table, role, isInOneProject = false, onChange }: Props) {
  const { tenant } = useTenant();
  const given = table.abilities.filter((one) => gives(table, role, one) && !(isInOneProject && one.is_tenant_wide));
  return (
    <>
      <Select label="Role" value={role} onChange={(chosen) => onChange(chosen as Role)}>
        <RoleOptions roles={rolesUpTo(table, tenant.role)} />
      </Select>
      <div className={dialog.summary}>
        <ul className={styles.abilities} aria-label="What this allows">
          {given.map(({ name, description }) => (
            <li key={name}>
              <Check /> {description}
            </li>
          ))}
        </ul>
      </div>
    </>
  );
}

export function RoleOptions({ roles }: { roles: Role[] }) {
  return roles.map((role) => (
    <option key={role} value={role}>
      {codeInWords(role)}
    </option>
  ));
}
