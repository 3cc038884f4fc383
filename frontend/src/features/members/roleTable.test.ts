import { expect, test } from "vitest";
import type { RoleTable } from "../../api/members";
import { mayManage, projectRoles, rolesUpTo } from "./roleTable";

const TABLE: RoleTable = {
  roles: ["viewer", "admin", "owner"],
  abilities: [
    { name: "read_payloads", least_role: "viewer", description: "", is_tenant_wide: false },
    { name: "manage_project", least_role: "admin", description: "", is_tenant_wide: false },
    { name: "erase", least_role: "admin", description: "", is_tenant_wide: true },
    { name: "own_tenant", least_role: "owner", description: "", is_tenant_wide: true },
  ],
};

test("nobody is offered more than they have", () => {
  expect(rolesUpTo(TABLE, "admin")).toEqual(["viewer", "admin"]);
  expect(rolesUpTo(TABLE, null)).toEqual([]);
  expect(mayManage(TABLE, "admin", "owner")).toBe(false);
  expect(mayManage(TABLE, "admin", "admin")).toBe(true);
  expect(mayManage(TABLE, "admin", null)).toBe(true);
});

test("a project has no owner", () => {
  expect(projectRoles(TABLE)).toEqual(["viewer", "admin"]);
});
