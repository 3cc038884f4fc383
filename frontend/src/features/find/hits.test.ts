import { expect, test } from "vitest";
import { findQuery } from "../../api/find";
import type { Conversation } from "../../api/types";
import { event } from "../player/testing";
import { buildOutline } from "../replay/outline";
import { findInNames, hitsOf, isSameSearch } from "./hits";

const OUTLINE = buildOutline([
  event("İ Look(up)", 0, 1),
  event("call", 1, 1),
  event("twin", 1, 1, { folded_into: "call" }),
]);

test("names are searched for plain text, in any case", () => {
  expect(findInNames(OUTLINE.steps, "look(")).toMatchObject([{ before: "İ ", match: "Look(", after: "up)" }]);
  expect(findInNames(OUTLINE.steps, ".*")).toEqual([]);
});

test("a step is one hit, and a repeat only if all its matches are", () => {
  const found = (event_id: string, is_repeat: boolean) => ({
    event_id,
    is_repeat,
    field: "",
    before: "",
    match: "",
    after: "",
  });
  const hits = hitsOf(OUTLINE, [found("call", true), found("twin", false), found("not loaded", false)]);
  expect(hits.map(({ step, event_id, is_repeat }) => [step.id, event_id, is_repeat])).toEqual([
    ["call", "twin", false],
  ]);
});

test("a search is the same while its conversation grows, and another for any other text", () => {
  const key = (text: string, event_count = 1) => findQuery({ id: "c1", event_count } as Conversation, text).queryKey;
  expect(isSameSearch(key("refund"), key("refund", 2))).toBe(true);
  for (const text of ["order", "find", "conversation", "c1"])
    expect(isSameSearch(key("refund"), key(text))).toBe(false);
});
