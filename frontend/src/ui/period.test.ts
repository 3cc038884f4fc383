import { expect, test } from "vitest";
import { formatPeriod, isShorter } from "./period";

test("a period is given in the largest unit that needs no rounding", () => {
  const periods = [30 * 86_400, 36 * 3600, 60, 90, 0, null];
  expect(periods.map(formatPeriod)).toEqual(["30 days", "36 hours", "1 minute", "90 seconds", "0 days", "forever"]);
});

test("forever is the longest period, and zero the shortest", () => {
  expect([isShorter(60, null), isShorter(0, 60)]).toEqual([true, true]);
  expect([isShorter(null, 60), isShorter(null, null), isShorter(60, 60)]).toEqual([false, false, false]);
});
