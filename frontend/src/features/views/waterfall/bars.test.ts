import { expect, test } from "vitest";
import type { Event, Kind } from "../../../api/types";
import { buildOutline, type Step, visibleRows } from "../../replay/outline";
import { event } from "../testing";
import { linesOf, placeBars, placeOf } from "./bars";

function bars(...events: Event[]) {
  const { barOf, lengthOfTurn } = placeBars(buildOutline(events).steps);
  return {
    bars: [...barOf.values()].map(({ start, length, skew }) => [start, length, skew]),
    turns: [...lengthOfTurn.values()],
  };
}

test("each turn has an axis of its own, long enough for a step that outlives its parent", () => {
  const next = event("next", "span", null, 9000, 50, { trace_id: "t2" });
  expect(bars(event("root", "span", null, 0, 100), event("late", "span", "root", 80, 70), next)).toEqual({
    bars: [
      [0, 100, 0],
      [80, 70, 0],
      [0, 50, 0],
    ],
    turns: [150, 50],
  });
});

test("steps whose clock is behind move together into their parent", () => {
  const remote = [event("server", "span", "root", -60_000, 50), event("query", "span", "server", -59_990, 5)];
  expect(bars(event("root", "span", null, 0, 100), ...remote)).toEqual({
    bars: [
      [0, 100, 0],
      [0, 50, 60_000],
      [10, 5, 60_000],
    ],
    turns: [100],
  });
});

test("a start that is only rounded is not called skew, and an unknown length is none", () => {
  expect(bars(event("root", "span", null, 0, 0), event("child", "span", "root", -1, null)).bars[1]).toEqual([0, 0, 0]);
});

test("microseconds count", () => {
  const child = event("child", "span", "root", 0, 0.1, { start_time: "2026-06-15T12:00:00.000500Z" });
  expect(bars(event("root", "span", null, 0, 1), child).bars[1]?.[0]).toBeCloseTo(0.5, 2);
});

test("a hidden step gives way to its children, and is marked at the line that holds it", () => {
  const { steps } = buildOutline([
    event("root", "agent.run", null, 0, 9),
    event("chain", "span", "root", 1, 5),
    event("call", "llm.call", "chain", 2, 3),
  ]);
  const lines = linesOf(visibleRows(steps, new Set()), new Set<Kind>(["span"]));
  expect(lines.map(({ row, depth }) => [row.id, depth])).toEqual([
    ["t1", 0],
    ["root", 0],
    ["call", 1],
  ]);
  expect(placeOf(steps[1] as Step, new Map(lines.map(({ row }, at) => [row, at])))).toBe(1);
});
