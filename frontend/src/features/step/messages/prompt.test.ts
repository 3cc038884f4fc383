import { expect, test } from "vitest";
import type { Message } from "../../../api/types";
import { layOutPrompt, previewOf, toolNames } from "./prompt";

const said = (role: Message["role"], content = "Short."): Message => ({ role, parts: [{ type: "text", content }] });
const LONG = "word ".repeat(2000);

test("a short prompt is shown whole", () => {
  const { open, tucked } = layOutPrompt([said("system"), said("user"), said("assistant"), said("user")]);
  expect([open.size, tucked.to - tucked.from]).toEqual([4, 0]);
});

test("long instructions start as one line", () => {
  expect(layOutPrompt([said("system", LONG), said("user")]).open).toEqual(new Set([1]));
});

test("the newest message is open however long it is", () => {
  expect(layOutPrompt([said("system"), said("user", LONG)]).open).toEqual(new Set([1]));
});

test("a long history is tucked away between the instructions and the newest messages", () => {
  const history = Array.from({ length: 400 }, () => said("user"));
  expect(layOutPrompt([said("system"), ...history]).tucked).toEqual({ from: 1, to: 397 });
});

test("only the messages from the last answer on are new enough to stay out", () => {
  const history = Array.from({ length: 200 }, () => [said("assistant"), said("tool")]).flat();
  expect(layOutPrompt([said("system"), ...history]).tucked).toEqual({ from: 1, to: 399 });
});

test("a preview is one line, and never an image's bytes", () => {
  const parts = [
    { type: "text", content: "Look:\n\n here" },
    { type: "blob", modality: "image", content: "AAAA" },
  ];
  expect(previewOf({ role: "user", parts })).toBe("Look: here [image]");
});

test("a call without an id names no result", () => {
  const parts = [
    { type: "tool_call", id: "1", name: "lookup" },
    { type: "tool_call", id: null, name: "other" },
  ];
  expect([...toolNames([{ role: "assistant", parts }])]).toEqual([["1", "lookup"]]);
});
