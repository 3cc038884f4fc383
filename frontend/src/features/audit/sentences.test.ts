import { expect, test } from "vitest";
import type { AuditEntry } from "../../api/audit";
import schema from "../../api/openapi.json";
import { ACTIONS, isAboutAConversation, sentenceOf } from "./sentences";

function said(action: string, details: AuditEntry["details"] = {}): string {
  return sentenceOf({ action, actor: "ann@example.com", details } as AuditEntry, (id) => `Project ${id}`);
}

test("every action that the server records has a sentence", () => {
  expect(ACTIONS.toSorted()).toEqual(schema.components.schemas.AuditAction.enum.toSorted());
});

test("a sentence is left open only where a link to a conversation ends it", () => {
  const unlinked = ACTIONS.filter((action) => !isAboutAConversation({ action } as AuditEntry));
  expect(unlinked.map((action) => said(action)).filter((sentence) => / (of|on|for|from)$/.test(sentence))).toEqual([]);
});

test("a change of role names both places", () => {
  const projects = [
    { project_id: "1", role: "admin" },
    { project_id: "2", role: "viewer" },
  ];
  expect(said("member.changed", { email: "bo@example.com", role: null, projects, before: { role: "member" } })).toBe(
    "changed the role of bo@example.com from member to admin in Project 1 and viewer in Project 2",
  );
});

test("removing oneself is leaving", () => {
  expect(said("member.removed", { email: "ann@example.com" })).toBe("left the tenant");
  expect(said("member.removed", { email: "bo@example.com" })).toBe("removed bo@example.com");
});

test("what the provider's groups did is not put down to the member", () => {
  const details = { email: "ann@example.com", by_groups: true };
  expect(said("member.removed", details)).toBe("was removed by their groups at the provider");
  expect(said("member.changed", { ...details, role: "admin" })).toBe("was made admin by their groups at the provider");
});

test("settings are told with their new values", () => {
  expect(said("project.changed", { retention_seconds: 172_800, inherits_retention: false, prices: [] })).toBe(
    "changed retention to 2 days and the prices",
  );
});

test("an action from a later version is still shown", () => {
  expect(said("dataset.item_added")).toBe("· Dataset item added");
});
