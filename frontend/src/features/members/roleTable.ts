import type { ProjectRole, RoleTable } from "../../api/members";
import type { Ability, Role } from "../../api/types";

/** Nobody gives or takes away more than they have. */
export function rolesUpTo({ roles }: RoleTable, own: Role | null): Role[] {
  return own ? roles.slice(0, roles.indexOf(own) + 1) : [];
}

/** Null, which is a role in single projects only, is below every admin of the tenant. */
export function mayManage(table: RoleTable, own: Role | null, theirs: Role | null): boolean {
  return theirs === null || rolesUpTo(table, own).includes(theirs);
}

/** A role that adds only tenant-wide abilities has no meaning in one project. */
export function projectRoles({ roles, abilities }: RoleTable): ProjectRole[] {
  return roles.filter((role): role is ProjectRole =>
    abilities.some(({ least_role, is_tenant_wide }) => least_role === role && !is_tenant_wide),
  );
}

export function gives(table: RoleTable, role: Role, { least_role }: RoleTable["abilities"][number]): boolean {
  return rolesUpTo(table, role).includes(least_role);
}

export function leastRoleFor({ abilities }: RoleTable, ability: Ability): Role {
  return abilities.find(({ name }) => name === ability)?.least_role as Role;
}
