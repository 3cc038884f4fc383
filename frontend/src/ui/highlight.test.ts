import { expect, test } from "vitest";
import { highlight } from "./highlight";

test("nothing within a string is taken for another token", () => {
  const coloured = highlight('{"a": "# \\" true 1", "b": -1.5e+3}').filter(({ type }) => type !== "plain");
  expect(coloured.map(({ type, text }) => [type, text])).toEqual([
    ["name", '"a"'],
    ["string", '"# \\" true 1"'],
    ["name", '"b"'],
    ["number", "-1.5e+3"],
  ]);
});

test.each(['{"cut": "off', "", "1, ".repeat(30_000)])("no text is lost (%#)", (text) => {
  const pieces = highlight(text).map((token) => token.text);
  expect(pieces.join("")).toBe(text);
});
