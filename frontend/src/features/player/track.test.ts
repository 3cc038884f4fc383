import { expect, test } from "vitest";
import type { Event } from "../../api/types";
import { buildOutline } from "../replay/outline";
import { beatsOf, dwellOf } from "./pace";
import { blocksOf } from "./scrubber/blocks";
import { panned, showing, WHOLE, zoomed } from "./scrubber/zoom";
import { event, stepsOf } from "./testing";
import { barAt, layOut } from "./track";

const HOUR = 3_600_000;
const ROOT = event("root", 0, 3000, { kind: "agent.run" });
const CHILD = { parent_id: "root" };

function trackOf(events: Event[]) {
  const { steps } = buildOutline(events);
  return layOut(steps, beatsOf(steps));
}

const lanesOf = (...events: Event[]) => trackOf(events).bars.map(({ lane }) => lane);
const dwellsOf = (speed: number, ...events: Event[]) => beatsOf(stepsOf(...events)).map((beat) => dwellOf(beat, speed));

test("only work that overlaps takes another lane", () => {
  const children = [event("a", 0, 1000, CHILD), event("b", 0, 2000, CHILD), event("c", 2000, 1000, CHILD)];
  expect(lanesOf(ROOT, ...children)).toEqual([0, 0, 1, 0]);
  expect(lanesOf(event("a", 0, 10.7), event("b", 10, 5))).toEqual([0, 0]);
});

test("a hundred parallel steps share a few lanes", () => {
  expect(trackOf(Array.from({ length: 100 }, (_, at) => event(`${at}`, 0, 1000))).lanes).toBe(4);
});

test("bars are as long as their steps took", () => {
  const [short, long] = trackOf([event("a", 0, 1000), event("b", 1000, 3000)]).bars;
  expect([short?.from, short?.to, long?.to]).toEqual([0, 0.25, 1]);
});

test("an hour between turns is squeezed, and says how long it was", () => {
  const { pauses } = trackOf([event("a", 0, 1000), event("b", HOUR + 1000, 1000, { trace_id: "t2" })]);
  expect(pauses.map(({ ms, from, to }) => [ms, to - from < 0.03])).toEqual([[HOUR, true]]);
});

test.each([
  ["no durations", [event("a", 0, null), event("b", 0, null), event("c", 0, 0)]],
  ["an instant beside an hour", [event("a", 0, HOUR), event("b", HOUR, 0), event("c", HOUR, 1)]],
  ["overlapping turns", [event("a", 0, 5000), event("b", 10, 5000, { trace_id: "t2" })]],
  ["a clock that is behind", [ROOT, event("a", -HOUR, 100, CHILD), event("b", 100 - HOUR, 100, CHILD)]],
  ["a clock that is ahead", [ROOT, event("a", HOUR, 100, CHILD)]],
  ["a time that cannot be read", [event("a", 0, 10), event("b", 0, -5, { start_time: "" })]],
])("with %s, every step can be seen and hit", (_, events) => {
  const { bars } = trackOf(events);
  for (const bar of bars) {
    expect(bar.to - bar.from).toBeGreaterThan(0.005);
    expect(bar.from >= 0 && bar.to <= 1).toBe(true);
    expect(barAt(bars, bar.from + 0.002)).toBe(bar);
  }
});

test("children on a slow clock keep their spacing", () => {
  const children = [event("a", -HOUR, 1000, CHILD), event("b", 1000 - HOUR, 2000, CHILD)];
  expect(lanesOf(ROOT, ...children)).toEqual([0, 0, 0]);
  expect(dwellsOf(1, ROOT, ...children)).toEqual([300, 1000, 2000]);
});

test("a click picks the bar in its lane, or else the last to have begun", () => {
  const { bars } = trackOf([event("long", 0, 1000), event("brief", 100, 200)]);
  const picked = [barAt(bars, 0.2, 0), barAt(bars, 0.2, 1), barAt(bars, 0.9, 1), barAt(bars, 0.9), barAt(bars, -1)];
  expect(picked.map((bar) => bar?.step.id)).toEqual(["long", "brief", "brief", "brief", "long"]);
  expect(barAt([], 0.5)).toBeUndefined();
});

test("dense steps merge per pixel, and an error among them still shows", () => {
  const events = Array.from({ length: 10_000 }, (_, at) =>
    at % 2 ? event(`${at}`, at * 5, 9, { kind: "llm.call" }) : event(`${at}`, at * 5 + 4, 1),
  );
  events[5000] = event("failed", 25_004, 0, { status: "error" });
  const blocks = blocksOf(trackOf(events).bars, WHOLE, 100);
  expect(blocks).toHaveLength(100);
  expect(new Set(blocks.map(({ kind }) => kind))).toEqual(new Set(["llm.call"]));
  expect(blocks.filter(({ failed }) => failed)).toHaveLength(1);
});

test("what is out of sight is not painted", () => {
  const { bars } = trackOf([event("a", 0, 1000), event("b", 1000, 1000)]);
  expect(blocksOf(bars, { from: 0.6, to: 0.8 }, 100)).toMatchObject([{ x: 0, width: 100 }]);
});

test("playback keeps the original timing, with idle time cut and a least dwell", () => {
  const events = [event("a", 0, 2000), event("b", 2000, 0), event("c", 2000, 100), event("d", HOUR, null)];
  expect(dwellsOf(1, ...events)).toEqual([2000, 300, 800, 300]);
  expect(dwellsOf(0.25, ...events)).toEqual([8000, 1200, 3200, 1200]);
  expect(dwellsOf(16, ...events)).toEqual([125, 30, 50, 30]);
});

test("zooming holds its anchor still, and never leaves the track", () => {
  const half = zoomed(WHOLE, 2, 0.5, 100);
  expect(half).toEqual({ from: 0.25, to: 0.75 });
  expect(zoomed(half, 0.1, 0.3, 100)).toBe(WHOLE);
  expect(zoomed(WHOLE, 1e9, 0, 100)).toEqual({ from: 0, to: 0.04 });
  expect(panned(half, 5)).toEqual({ from: 0.5, to: 1 });
  expect([showing(half, 0.3), showing(half, 0.1)]).toEqual([half, { from: 0, to: 0.5 }]);
});
