import { expect, test } from "vitest";
import { inFormWords, rulesOf } from "./draft";

const rules = rulesOf({
  email: true,
  phone: false,
  card: false,
  api_key: false,
  patterns: [
    { name: "unused", pattern: "" },
    { name: " ", pattern: "(" },
  ],
  attributes: " a.b \n\nc, d",
});

test("blank rows are left out, and a pattern without a name gets one", () => {
  expect(rules.patterns).toEqual([{ name: "pattern 2", pattern: "(" }]);
  expect(rules.attributes).toEqual(["a.b", "c", "d"]);
});

test("an error names its pattern", () => {
  expect(inFormWords("rules: patterns: 0: pattern: Bad.", rules)).toBe("“pattern 2”: Bad.");
});
