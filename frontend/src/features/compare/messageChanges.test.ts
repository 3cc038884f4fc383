import { expect, test } from "vitest";
import type { Message } from "../../api/types";
import { messageChanges } from "./messageChanges";

const said = (role: Message["role"], content: string): Message => ({ role, parts: [{ type: "text", content }] });
const types = (before: Message[], after: Message[]) => messageChanges(before, after).map(({ type }) => type);

test("an inserted exchange leaves the messages after it alone", () => {
  const [rules, question] = [said("system", "Be brief."), said("user", "Refund?")];
  const after = [rules, said("user", "Hi"), said("assistant", "Hello"), question];
  expect(types([rules, question], after)).toEqual(["kept", "added", "added", "kept"]);
});

test("messages that differ pair by role", () => {
  expect(types([said("user", "a")], [said("system", "b"), said("user", "c")])).toEqual(["added", "changed"]);
  expect(types([said("system", "b"), said("user", "c")], [said("user", "a")])).toEqual(["removed", "changed"]);
});

test("a tool call's id is no difference, but its arguments are", () => {
  const call = (id: string, order: bigint): Message[] => [
    { role: "assistant", parts: [{ type: "tool_call", id, arguments: { id: order } }] },
  ];
  expect(types(call("a", 2n ** 64n), call("b", 2n ** 64n))).toEqual(["kept"]);
  expect(types(call("a", 2n ** 64n), call("a", 2n ** 64n + 1n))).toEqual(["changed"]);
});
