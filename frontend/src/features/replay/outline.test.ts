import { expect, test } from "vitest";
import type { Event } from "../../api/types";
import { buildOutline, hasFailed, type Step, timingOf, visibleRows } from "./outline";

function event(id: string, parent_id: string | null = null, more: Partial<Event> = {}): Event {
  const usual = { trace_id: "t1", start_time: "2026-06-15T12:00:00Z", duration_ms: 1000, status: "ok" };
  return { id, parent_id, folded_into: null, ...usual, ...more } as Event;
}

function drawn(events: Event[], ...collapsed: string[]): string[] {
  return visibleRows(buildOutline(events).steps, new Set(collapsed)).map((row) =>
    row.type === "turn" ? `turn ${row.number}` : "-".repeat(row.depth) + row.id,
  );
}

const PARALLEL = [event("root"), event("a", "root"), event("b", "root"), event("a1", "a"), event("b1", "b")];

test("parallel branches are nested rather than interleaved", () => {
  expect(drawn(PARALLEL)).toEqual(["turn 1", "root", "-a", "--a1", "-b", "--b1"]);
});

test("steps are numbered in replay order, however their rows are nested", () => {
  const { steps } = buildOutline(PARALLEL);
  expect(steps.map(({ index, id }) => `${index} ${id}`)).toEqual(["0 root", "1 a", "2 b", "3 a1", "4 b1"]);
});

test("collapsing a step hides only what is within it", () => {
  expect(drawn(PARALLEL, "a")).toEqual(["turn 1", "root", "-a", "-b", "--b1"]);
});

test("each turn has one heading, however many roots it has", () => {
  const events = [event("a"), event("orphan", "not loaded"), event("b", null, { trace_id: "t2" })];
  expect(drawn(events)).toEqual(["turn 1", "a", "orphan", "turn 2", "b"]);
});

test("a duplicate that wraps its model call gives way to it, and stays reachable", () => {
  const events = [event("root"), event("outer", "root", { folded_into: "call" }), event("call", "outer")];
  expect(drawn(events)).toEqual(["turn 1", "root", "-call"]);
  const host = buildOutline(events).stepOf.get("outer");
  expect([host?.id, host?.duplicates]).toEqual(["call", [events[1]]]);
});

test("a duplicate's children move to the call that stands for it", () => {
  const events = [event("call"), event("twin", null, { folded_into: "call" }), event("http", "twin")];
  expect(drawn(events)).toEqual(["turn 1", "call", "-http"]);
});

test("a duplicate whose call has not loaded is still shown", () => {
  expect(drawn([event("twin", null, { folded_into: "later" })])).toEqual(["turn 1", "twin"]);
});

test("a chain deeper than the call stack is laid out", () => {
  const chain = Array.from({ length: 30_000 }, (_, at) => event(`${at}`, `${at - 1}`));
  expect(buildOutline(chain).steps.at(-1)?.depth).toBe(29_999);
});

test("a step has failed if its duplicate has", () => {
  const twin = event("twin", null, { status: "error", folded_into: "c" });
  expect(buildOutline([event("b"), event("c"), twin]).steps.map(hasFailed)).toEqual([false, true]);
});

test("a collapsed turn keeps only its heading", () => {
  expect(drawn([...PARALLEL, event("c", null, { trace_id: "t2" })], "t1")).toEqual(["turn 1", "turn 2", "c"]);
});

test("a bar stays within its turn when a child's clock is behind", () => {
  const early = event("child", "root", { start_time: "2026-06-15T11:59:59Z", duration_ms: 500 });
  expect(buildOutline([event("root"), early]).steps.map(timingOf)).toEqual([
    { offset: 0.5, length: 0.5 },
    { offset: 0, length: 0.25 },
  ]);
});

test("a turn without any duration has a bar of no length", () => {
  const [step] = buildOutline([event("a", null, { duration_ms: null })]).steps;
  expect(timingOf(step as Step)).toEqual({ offset: 0, length: 0 });
});
