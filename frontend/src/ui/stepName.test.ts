import { expect, test } from "vitest";
import { stepName } from "./stepName";

test.each([
  ["ai.toolCall", "lookup", null, "lookup (ai.toolCall)"],
  ["execute_tool lookup", "lookup", null, "execute_tool lookup"],
  ["Chat Completion with {request_data[model]!r}", null, "m$&", "Chat Completion with m$&"],
  ["chat", null, "gpt-4o", "chat"],
])("%s", (name, tool_name, model, shown) => {
  expect(stepName({ name, tool_name, model })).toBe(shown);
});
