import { expect, test } from "vitest";
import { countFeedback, formatValue, readResult } from "./scores";

test("only scores named feedback that have a value count as good or bad", () => {
  const feedback = [1, 0.5, 0, -1, null].map((value) => ({ name: "feedback", value }));
  expect(countFeedback([...feedback, { name: "tone", value: 1 }])).toEqual({ good: 2, bad: 2 });
});

test("a tiny value is not shown as zero, nor a huge one in full", () => {
  expect([0, 0.123456, 1200, 1e-9, -1e308].map(formatValue)).toEqual(["0", "0.1235", "1,200", "1.00e-9", "-1.00e+308"]);
});

test("a typed result is a value only if it is a plain number", () => {
  expect([" 0 ", "-.5", "1e3"].map(readResult)).toEqual([{ value: 0 }, { value: -0.5 }, { value: 1000 }]);
  for (const label of ["pass", "0x10", "1e999", "4/5"]) expect(readResult(label)).toEqual({ label });
});
