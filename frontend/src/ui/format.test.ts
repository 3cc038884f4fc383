import { expect, onTestFinished, test, vi } from "vitest";
import {
  formatAgo,
  formatBytes,
  formatCompact,
  formatCost,
  formatCount,
  formatDuration,
  formatExactTime,
  plural,
  UNKNOWN,
} from "./format";

test.each([formatCost, formatCount, formatCompact, formatDuration])("unknown is a dash, and zero is not", (format) => {
  expect(format(null)).toBe(UNKNOWN);
  expect(format(0)).toContain("0");
});

test.each([
  [0.2, "<1 ms"],
  [999.4, "999 ms"],
  [999.6, "1.00 s"],
  [12_340, "12.3 s"],
  [59_990, "1 min 0 s"],
  [3_599_900, "1 h 0 min"],
])("%d ms reads as %s", (ms, text) => {
  expect(formatDuration(ms)).toBe(text);
});

test.each([
  [0.000021, "$0.00002"],
  [0.0005412, "$0.0005"],
  [1234.5, "$1,234.50"],
])("%d dollars read as %s", (usd, text) => {
  expect(formatCost(usd)).toBe(text);
});

test("only large counts are shortened", () => {
  expect([99_999, 1_234_567].map(formatCompact)).toEqual(["99,999", "1.23M"]);
});

test("a noun agrees with its count", () => {
  expect([plural(1, "step"), plural(1200, "step")]).toEqual(["1 step", "1,200 steps"]);
});

test("recent times are relative; old and future ones are dates", () => {
  const ago = (time: string) => formatAgo(time, Date.parse("2026-06-15T12:00:00Z"));
  expect(ago("2026-06-15T12:00:20Z")).toBe("just now");
  expect(ago("2026-06-15T11:15:00Z")).toBe("45 min ago");
  expect(ago("2026-06-14T13:00:00Z")).toBe("23 h ago");
  expect(ago("2026-07-15T12:00:00Z")).toMatch(/^Jul \d+/);
  expect(ago("2025-03-15T12:00:00Z")).toMatch(/^Mar \d+, 2025$/);
});

test.each([0, -1234, 999, 1000, 1234.5678, 100_000, 123_500, 999_499, 999_500, 4_500_000, 1e9, 1.234e12, 1.234e15])(
  "%d reads as Intl would write it",
  (count) => {
    expect(formatCount(count)).toBe(count.toLocaleString("en-US"));
    if (count < 100_000) return;
    expect(formatCompact(count)).toBe(
      count.toLocaleString("en-US", { notation: "compact", maximumSignificantDigits: 3 }),
    );
  },
);

test.each([
  ["UTC", "Jan 1, 2026, 00:04:05.006 UTC"],
  ["Asia/Kolkata", "Jan 1, 2026, 05:34:05.006 UTC+5:30"],
  ["America/Los_Angeles", "Dec 31, 2025, 16:04:05.006 UTC-8"],
])("in %s an exact time reads as %s", (zone, text) => {
  vi.stubEnv("TZ", zone);
  onTestFinished(() => void vi.unstubAllEnvs());
  expect(formatExactTime("2026-01-01T00:04:05.006Z")).toBe(text);
});

test("sizes go up to terabytes", () => {
  const sizes = [1, 2048, 2 ** 20, 1.5 * 2 ** 30, 2 ** 50];
  expect(sizes.map(formatBytes)).toEqual(["1 byte", "2 KiB", "1.0 MiB", "1.5 GiB", "1024.0 TiB"]);
});
