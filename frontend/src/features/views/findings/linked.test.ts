import { expect, test } from "vitest";
import type { Finding } from "../../../api/findings";
import { buildOutline } from "../../replay/outline";
import { event } from "../testing";
import { describeCost, linkFindings, windowOf } from "./linked";

const OUTLINE = buildOutline([
  ...[..."abcdefg"].map((id, at) => event(id, "llm.call", null, at, 1)),
  event("twin", "llm.call", null, 9, 1, { folded_into: "a" }),
]);
const finding = (more: Partial<Finding>) => ({ code: "loop", tokens: null, cost_usd: null, ...more }) as Finding;

test("a finding has each of its loaded steps once, in replay order, and a key of its own", () => {
  const one = finding({ event_ids: ["c", "twin", "a", "not loaded"] });
  const [first, second] = linkFindings([one, one], OUTLINE);
  expect(first?.steps.map(({ id }) => id)).toEqual(["a", "c"]);
  expect(first?.key).not.toBe(second?.key);
});

test("folded steps always include the current one", () => {
  const { steps } = OUTLINE;
  const shown = [undefined, steps[4], steps[6]].map((current) =>
    windowOf(steps, 3, current)
      .map(({ id }) => id)
      .join(""),
  );
  expect(shown).toEqual(["abc", "def", "efg"]);
});

test("an unknown cost is left out", () => {
  expect([finding({}), finding({ tokens: 1200, cost_usd: 0.02 })].map(describeCost)).toEqual([
    "",
    "1,200 tokens · $0.0200",
  ]);
});
