import { expect, test } from "vitest";
import { parseLossless } from "./losslessJson";

test("an integer beyond 2^53 keeps every digit", () => {
  expect(parseLossless('{"a": [9007199254740993, -123456789012345678901234567890]}')).toEqual({
    a: [9007199254740993n, -123456789012345678901234567890n],
  });
});

test("safe integers and fractions stay numbers", () => {
  expect(parseLossless("[9007199254740991, 12345678901234567.5, 1e300, 0.12345678901234568]")).toEqual([
    9007199254740991, 12345678901234568, 1e300, 0.12345678901234568,
  ]);
});

test("digits within text are left alone, whatever is escaped around them", () => {
  const texts = ['say "9007199254740993"', "ends in \\", "9007199254740993"];
  expect(parseLossless(`[${JSON.stringify(texts)}, 9007199254740993]`)).toEqual([texts, 9007199254740993n]);
});

test("megabytes of escapes do not overflow the stack", () => {
  const text = '"\n'.repeat(2_000_000);
  expect(parseLossless(`[${JSON.stringify(text)}, 9007199254740993]`)).toEqual([text, 9007199254740993n]);
});

test("a key called __proto__ is only a key", () => {
  const parsed = parseLossless('{"__proto__": {"id": 9007199254740993}}');
  expect(Object.entries(parsed as object)).toEqual([["__proto__", { id: 9007199254740993n }]]);
});

test("broken JSON is refused", () => {
  expect(() => parseLossless('[9007199254740993, "open')).toThrow(SyntaxError);
});
