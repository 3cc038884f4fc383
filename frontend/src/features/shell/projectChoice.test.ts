import { expect, test } from "vitest";
import type { Project } from "../../api/types";
import { byTenant, homeProject } from "./projectChoice";

function project(id: string, tenant: string, is_demo = false): Project {
  return { id, slug: id, name: id, is_demo, role: "owner", tenant: { id: tenant, slug: tenant, name: "Same name" } };
}

const [first, demo, other] = [project("first", "a"), project("demo", "a", true), project("other", "b")];

test("home is the project used last, else the demo, else the first", () => {
  expect(homeProject([first, demo, other], "other")).toBe(other);
  expect(homeProject([first, demo, other], "since removed")).toBe(demo);
  expect(homeProject([first, other], null)).toBe(first);
  expect(homeProject([], null)).toBeUndefined();
});

test("tenants that share a name stay apart", () => {
  expect(byTenant([first, other, demo]).map(({ projects }) => projects)).toEqual([[first, demo], [other]]);
});

test("a tenant without projects is listed after the others", () => {
  const empty = project("gone", "0").tenant;
  expect(byTenant([first], [empty, first.tenant]).map(({ tenant }) => tenant.id)).toEqual(["a", "0"]);
});
