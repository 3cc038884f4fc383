import { afterEach, expect, test, vi } from "vitest";
import { heatPaths, heatTicks, placeAmong, SHADES } from "./heat";
import { linearScale, logScale, shadeOf } from "./scales";
import { evenColumns, linePaths, nearest, stack } from "./shapes";
import { bucketAt, stretchAcross, stretchOf, timeAxis, timeTicks } from "./timeAxis";

afterEach(() => vi.unstubAllEnvs());

test("a linear scale ends on a round number, and has a height even for nothing", () => {
  expect(linearScale([3, null, 730], 1).ticks).toEqual([0, 200, 400, 600, 800]);
  expect(linearScale([0.3], 0.001).ticks).toEqual([0, 0.1, 0.2, 0.3]);
  expect(linearScale([2], 1).ticks).toEqual([0, 1, 2]);
  expect(linearScale([null, 0], 1).place(0)).toBe(0);
});

test("a logarithmic scale holds zero, one value and none", () => {
  const scale = logScale([0, 40, 2500], 1);
  expect([scale.ticks, scale.place(0)]).toEqual([[1, 10, 100, 1000], 0]);
  expect(scale.place(2500)).toBeLessThan(1);
  expect(logScale([40], 1).ticks).toEqual([10, 100]);
  expect(logScale([], 1).ticks).toEqual([1, 10]);
});

test("a line breaks at a gap but not at zero, and a lone value is a dot", () => {
  expect(linePaths(evenColumns(5), [0, 1, null, 0.5, null])).toEqual({
    line: "M100.0 1000.0L300.0 0.0",
    dots: "M700.0 500.0h0.01",
  });
});

test("bars stack past unknown values", () => {
  expect(
    stack([[2], [null], [3]])
      .flat()
      .join(" "),
  ).toBe("0,2 2,2 2,5");
});

test("the nearest line is chosen only if it is near", () => {
  expect([0.52, 0.7].map((place) => nearest([null, 0.45, 0.5], place, 0.1))).toEqual([2, undefined]);
});

test("a slow minority has a shade of its own beside thousands", () => {
  expect([0, 1, 30, 10_000].map((count) => shadeOf(count, 10_000, SHADES))).toEqual([0, 1, 3, SHADES]);
  const paths = heatPaths(evenColumns(1), [[10_000, 0, 1, 0]]);
  expect([paths[0], paths.filter(Boolean).length]).toEqual(["M0.0 500.0H1000.0V250.0H0.0Z", 2]);
});

test("a heat map's values lie on its rows' edges, with round ticks", () => {
  const edges = [0, 10, 100, 1000, 10_000];
  expect([0, 5, 100, 10_000, Infinity].map((ms) => placeAmong(edges, ms))).toEqual([0, 0.125, 0.5, 1, 1]);
  expect(heatTicks(edges, 6)).toEqual([10, 100, 1000, 10_000]);
  expect(heatTicks([0, 1043.2], 6)).toEqual([1040]);
});

test("a drag in either direction covers whole buckets, and stops at the range's ends", () => {
  const at = (clock: string) => `2026-05-28T${clock}:00Z`;
  const range = { from: at("12:05"), to: at("12:25") };
  const axis = timeAxis({ ...range, starts: ["12:00", "12:10", "12:20"].map(at) });
  expect([-1, 0.24, 0.25, 2].map((place) => bucketAt(axis, place))).toEqual([0, 0, 1, 2]);
  expect(stretchAcross(axis, 2, 0)).toEqual(stretchOf(range));
});

test("ticks fall on the viewer's round hours and midnights, across a change of the clocks", () => {
  const places = (from: string, to: string, most: number) =>
    timeTicks(stretchOf({ from, to }), most).map(({ place }) => place);
  vi.stubEnv("TZ", "Asia/Kolkata");
  expect(places("2026-05-28T12:00Z", "2026-05-28T14:00Z", 2)).toEqual([0.25, 0.75]);
  vi.stubEnv("TZ", "Europe/Berlin");
  expect(places("2026-03-28T23:00Z", "2026-03-30T22:00Z", 2)).toEqual([0, 23 / 47, 1]);
});
