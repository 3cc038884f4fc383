import { afterEach, expect, test, vi } from "vitest";
import { changedSearch, rangeSearch, readSettings } from "./address";
import { describeRange } from "./describeRange";
import { boundsOf, earlier, later, readChoice, wider } from "./range";

const at = (clock: string) => `2026-06-15T${clock}:00.000Z`;
const between = (from: string, to: string) => ({ from: at(from), to: at(to) });
const NOW = Date.parse("2026-06-15T11:59:20Z");

afterEach(() => vi.unstubAllEnvs());

test("a relative range is whole minutes, the one under way included", () => {
  expect(boundsOf({ range: "1h" }, NOW)).toEqual(between("11:00", "12:00"));
  expect(boundsOf({ range: "all" }, NOW)).toEqual({ from: undefined, to: undefined });
});

test.each([
  "?range=soon&refresh=1ms&compare=maybe",
  "?from=1&to=yesterday",
  "?from=2026-13-45T00:00Z",
  "?from=0001-01-01&to=9999-01-01",
  `?from=${at("10:00")}&to=${at("09:00")}`,
  "?from=%&range=constructor",
])("garbage is no choice: %s", (search) => {
  expect(readSettings(search)).toEqual({});
});

test("a preset wins over times, and an offset needs no escape", () => {
  expect(readChoice(`?range=7d&from=${at("10:00")}`)).toEqual({ range: "7d" });
  expect(readChoice("?from=2026-06-15T15:30+05:30")).toEqual({ from: at("10:00") });
});

test("a link's range is read back, and a change keeps the rest of the address", () => {
  expect(readChoice(rangeSearch(at("10:00"), Date.parse(at("11:00"))))).toEqual(between("10:00", "11:00"));
  expect(changedSearch("?kind=span&from=x", { from: undefined, range: "1h" })).toBe("?kind=span&range=1h");
});

test("stepping back and then forward follows the present again", () => {
  expect(earlier({ range: "1h" }, NOW)).toEqual(between("10:00", "11:00"));
  expect(later(between("09:00", "10:00"), NOW)).toEqual(between("10:00", "11:00"));
  expect(later(between("10:00", "11:00"), NOW)).toEqual({ range: "1h" });
  expect(later(between("11:30", "11:50"), NOW)).toEqual(between("11:40", "12:00"));
  expect([later({ range: "1h" }, NOW), earlier({ range: "all" }, NOW)]).toEqual([undefined, undefined]);
});

test("zooming out doubles a window round its middle, but not into the future", () => {
  expect(wider(between("10:00", "10:20"), NOW)).toEqual(between("09:50", "10:30"));
  expect(wider(between("11:35", "11:55"), NOW)).toEqual(between("11:20", "12:00"));
  expect([wider({ range: "30d" }, NOW), wider({ range: "all" }, NOW)]).toEqual([{ range: "all" }, undefined]);
});

test("a range is described in the viewer's zone, with no more than tells it apart", () => {
  vi.stubEnv("TZ", "Asia/Kolkata");
  expect(describeRange(between("03:30", "04:00"), NOW)).toBe("Jun 15, 09:00 – 09:30");
  expect(describeRange(between("18:00", "19:00"), NOW)).toBe("Jun 15, 23:30 – Jun 16, 00:30");
  expect(describeRange({ to: "2025-06-15T03:30:15Z" }, NOW)).toBe("Before Jun 15, 2025, 09:00:15");
});
