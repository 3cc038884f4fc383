import { expect, test } from "vitest";
import { type Run, textChanges } from "./textChanges";
import { formatPath, valueChanges } from "./valueChanges";

const without = (runs: Run[], left: Run["type"]) =>
  runs.flatMap(({ type, text }) => (type === left ? [] : text)).join("");
const marked = (before: string, after: string) =>
  textChanges(before, after).runs.flatMap(({ type, text }) => (type === "kept" ? [] : `${type} ${text}`));
const listed = (before: unknown, after: unknown) =>
  valueChanges(before, after).flatMap(({ type, path }) => (type === "kept" ? [] : `${type} ${formatPath(path)}`));

test("a change covers whole words, and neighbouring ones make a phrase", () => {
  expect(marked("within 14 days", "within 140 days")).toEqual(["removed 14", "added 140"]);
  expect(marked("in Old Amsterdam.", "in New Rotterdam.")).toEqual(["removed Old Amsterdam", "added New Rotterdam"]);
});

test("the runs add up to both texts, and split no character", () => {
  const texts = ["", "a", "a a", "aa b\n", "😀 b", "😁 b", "a 🈀", "a 😀", "b\r\n a ", "日本語です", "日本人です"];
  for (const before of texts) {
    for (const after of texts) {
      const { runs } = textChanges(before, after);
      expect([without(runs, "added"), without(runs, "removed")]).toEqual([before, after]);
      expect(runs.filter(({ text }) => /\p{Surrogate}/u.test(text))).toEqual([]);
    }
  }
});

test("one word is found in megabytes", () => {
  const filler = "word ".repeat(400_000);
  expect(marked(`${filler}yes ${filler}`, `${filler}no ${filler}`)).toEqual(["removed yes", "added no"]);
});

test("long texts with nothing in common are marked coarsely and lose nothing", () => {
  const [before = "", after = ""] = ["a", "b"].map((letter) =>
    Array.from({ length: 30_000 }, (_, at) => letter + at).join("\n"),
  );
  const { runs, isCoarse } = textChanges(before, after);
  expect([isCoarse, without(runs, "added") === before, without(runs, "removed") === after]).toEqual([true, true, true]);
});

test("changes are listed by path, whatever the order of the fields", () => {
  const before = { user: { city: "Lisbon", "first name": "Ana" }, gone: null, same: { a: 1, b: 2 } };
  const after = { same: { b: 2, a: 1 }, user: { city: "Porto" }, constructor: 1 };
  expect(listed(before, after)).toEqual([
    "changed user.city",
    'removed user["first name"]',
    "removed gone",
    "added constructor",
  ]);
});

test("an inserted item does not change those after it", () => {
  expect(listed([{ n: 1 }, { n: 2 }, { n: 3 }], [{ n: 0 }, { n: 1 }, { n: 2 }, { n: 4 }])).toEqual([
    "added [0]",
    "changed [3].n",
  ]);
});

test("big integers differ by their last digit, and a number differs from its text", () => {
  expect(listed({ id: 2n ** 64n, n: 1 }, { id: 2n ** 64n + 1n, n: "1" })).toEqual(["changed id", "changed n"]);
});
