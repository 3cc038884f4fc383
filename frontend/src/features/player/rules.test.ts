import { expect, test } from "vitest";
import { buildOutline } from "../replay/outline";
import { readAddress, writeAddress } from "./address";
import { MOST_BREAKPOINTS, readBreakpoints, stopsOf } from "./breakpoints";
import { hiddenKindsOf, rangeOf, stepAfter, stepAway, stepBefore } from "./moves";
import { event, stepsOf } from "./testing";
import { runningTotals } from "./totals";

const CALL = { kind: "llm.call" } as const;
const OUTLINE = buildOutline([
  event("agent", 0, 5000, { kind: "agent.run" }),
  event("small", 0, 100, { ...CALL, input_tokens: 90, output_tokens: 10, cost_usd: 0.25 }),
  event("tool", 100, null, { tool_name: "Refund", status: "error" }),
  event("large", 200, 900, { ...CALL, input_tokens: 900, cost_usd: 0.5 }),
]);
const { steps } = OUTLINE;

test.each([
  ["error", ["tool"]],
  ["kind:llm.call", ["small", "large"]],
  ["tool:refund", ["tool"]],
  ["tool:agent", []],
  ["tokens:101", ["large"]],
  ["tokens:0", ["small", "large"]],
  ["cost:0.5", ["large"]],
  ["duration:900", ["agent", "large"]],
  ["total_tokens:100", ["small"]],
  ["total_cost:0.75", ["large"]],
  ["text:a:b", ["agent"]],
])("the breakpoint %s stops at %j", (written, ids) => {
  const evidence = { totals: runningTotals(steps), stepsWithText: new Map([["a:b", new Set(steps.slice(0, 1))]]) };
  expect([...stopsOf(steps, readBreakpoints([written]), evidence).keys()].map(({ id }) => id)).toEqual(ids);
});

test("totals count what the conversation's do, and unknown is not zero", () => {
  const totals = runningTotals(
    stepsOf(
      event("agent", 0, 1, { input_tokens: 100, usage_counts: false }),
      event("call", 0, 1, { ...CALL, input_tokens: 100, cost_usd: 9, cost_counts: false }),
      event("twin", 0, 1, { ...CALL, folded_into: "call", input_tokens: 100, usage_counts: false, cost_usd: 2 }),
      event("unpriced", 1, 1, { ...CALL, output_tokens: 5 }),
    ),
  );
  expect(totals).toEqual([
    { tokens: null, cost_usd: null, unpriced_calls: 0 },
    { tokens: 100, cost_usd: 2, unpriced_calls: 0 },
    { tokens: 105, cost_usd: 2, unpriced_calls: 1 },
  ]);
});

test("exclusion wins over inclusion", () => {
  const hidden = hiddenKindsOf(["llm.call", "tool.call"], ["tool.call"]);
  expect([hidden.has("llm.call"), hidden.has("tool.call"), hidden.has("span")]).toEqual([false, true, true]);
  expect(hiddenKindsOf([], []).size).toBe(0);
});

test("stepping starts from where the playhead is, even on a hidden step", () => {
  const calls = steps.filter(({ event }) => event.kind === "llm.call");
  const moves = [stepBefore(calls, steps[2]), stepAfter(calls, steps[2]), stepAfter(calls, steps[3])];
  expect(moves.map((step) => step?.id)).toEqual(["small", "large", undefined]);
  expect([stepAway(steps, steps[0], 0.5)?.id, stepAway(steps, steps[1], -0.9)?.id]).toEqual(["tool", "agent"]);
});

test("a range may be open, backwards or lost", () => {
  expect(rangeOf(OUTLINE, "tool", null)).toEqual({ first: steps[2], last: steps[3] });
  expect(rangeOf(OUTLINE, "tool", "small")).toEqual({ first: steps[1], last: steps[2] });
  expect(rangeOf(OUTLINE, "gone", "gone too")).toBeNull();
});

test("an address reads back as it was written, with typed text in the fragment", () => {
  const written = {
    search: "?step=e&view=graph&tab=json&kinds=llm.call,tool.call&exclude=span&from=a&to=b&speed=0.25&break=cost:0.5",
    hash: "#break=text:50%25+%26+%23more&break=tool:refund&find=a+secret",
  };
  const address = readAddress(written);
  expect(address.breakpoints[1]).toEqual({ on: "text", value: "50% & #more" });
  expect(writeAddress(address)).toEqual(written);
});

test("nonsense in an address is passed over", () => {
  const breakpoints = ["constructor", "error:1", "error:", "kind:x", "tokens:", "tokens:-1", "cost:1e999", "text:+"];
  const search = `?step=&speed=NaN&kinds=__proto__,%&${breakpoints.map((one) => `break=${one}`).join("&")}`;
  expect(writeAddress(readAddress({ search, hash: "#%E0%A4%A" }))).toEqual({ search: "", hash: "" });
  expect(readBreakpoints(Array.from({ length: 500 }, (_, at) => `tokens:${at}`))).toHaveLength(MOST_BREAKPOINTS);
});

test("a link that names only a step keeps the rest", () => {
  const before = readAddress({ search: "?step=a&view=chat&speed=4", hash: "" });
  expect(readAddress({ search: "?step=b", hash: "" }, before)).toEqual({ ...before, step: "b" });
});
