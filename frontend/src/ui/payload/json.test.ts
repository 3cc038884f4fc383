import { expect, test } from "vitest";
import { beginningOf, formatJson, needsQuotes, without } from "./json";

test("formatting agrees with JSON.stringify", () => {
  const value = { 'a"b': [1, "two\n", null, { deep: true }], none: {}, empty: [] };
  expect(formatJson(value)).toBe(JSON.stringify(value, null, 2));
});

test("a big integer is written with every digit and no quotes", () => {
  expect(formatJson([9007199254740993n])).toBe("[\n  9007199254740993\n]");
});

test("text is quoted only where it would pass for something else", () => {
  expect(["42", "null", "", " ", "A-42", "nullable"].filter(needsQuotes)).toEqual(["42", "null", "", " "]);
});

test("the fields that are left over are kept", () => {
  expect(without({ query: "q", top_k: 3 }, "query")).toEqual({ top_k: 3 });
  expect(without({ query: "q" }, "query")).toBeNull();
});

test("the beginning of a value keeps its first parts in order", () => {
  expect(beginningOf({ a: "abcdef", b: [1, 2, 3], c: 4 }, 4, 2)).toEqual({ a: "ab", b: [1, 2] });
});
