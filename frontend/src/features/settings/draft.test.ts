import { expect, test } from "vitest";
import { changeOf, inFormWords, newRow } from "./draft";

test("only what was edited is sent, and an empty rate is not a free one", () => {
  expect(changeOf({ user_attributes: " a.b \n\nc" })).toEqual({ user_attributes: ["a.b", "c"] });
  expect(changeOf({ prices: [{ ...newRow([]), model: "m", input: "1.5", output: "2", cached: "0" }] })).toEqual({
    prices: [{ model: "m", input: 1.5, output: 2, cached: 0, cache_write: null }],
  });
});

test("the API's errors name the form's fields", () => {
  expect(inFormWords("user_attributes: 0: Long. prices: 1: cache_write: High.")).toBe(
    "End user, name 1: Long. Price 2, cache write: High.",
  );
});
