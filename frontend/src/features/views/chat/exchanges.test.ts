import { expect, test } from "vitest";
import type { ChatTurn } from "../../../api/chat";
import { buildOutline } from "../../replay/outline";
import { event } from "../testing";
import { type Exchange, exchangesOf, phaseOf } from "./exchanges";

const OUTLINE = buildOutline([
  event("earlier", "span", null, -500, 1, { trace_id: "t0" }),
  event("agent", "agent.run", null, 0, 1000),
  event("call", "llm.call", "agent", 100, 600),
  event("save", "memory.write", "agent", 800, 10),
]);

function answeredBy(event_id: string | null): Exchange {
  const turn = {
    trace_id: "t1",
    question: null,
    answer: event_id && { parts: [], event_id },
    failed: false,
    paused: false,
  };
  return exchangesOf([turn as ChatTurn], OUTLINE)[0] as Exchange;
}

const phases = (exchange: Exchange) => OUTLINE.steps.map((step) => phaseOf(exchange, step));

test("an answer arrives with the model call that produced it", () => {
  expect(phases(answeredBy("call"))).toEqual(["to come", "working", "ended", "ended"]);
  expect(answeredBy("call").waitedMs).toBe(700);
});

test("an answer that an agent run holds arrives after the run's steps", () => {
  expect(phases(answeredBy("agent"))).toEqual(["to come", "working", "working", "ended"]);
});

test.each([null, "not loaded"])("a turn whose answering step is %s works until its last step", (eventId) => {
  expect(phases(answeredBy(eventId))).toEqual(["to come", "working", "working", "ended"]);
  expect(answeredBy(eventId).waitedMs).toBe(1000);
});

test("a turn whose steps have yet to load is left out", () => {
  expect(
    exchangesOf([{ trace_id: "new", question: null, answer: null, failed: false, paused: false }], OUTLINE),
  ).toEqual([]);
});

test.each([
  ["score", 0],
  ["lookup", 1],
])("a wordless turn of one span named %s makes %i exchanges", (name, count) => {
  const outline = buildOutline([event(name, "span", null, 0, 1)]);
  expect(
    exchangesOf([{ trace_id: "t1", question: null, answer: null, failed: false, paused: false }], outline),
  ).toHaveLength(count);
});
