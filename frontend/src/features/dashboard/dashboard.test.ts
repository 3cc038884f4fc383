import { expect, test } from "vitest";
import type { Departure, Selection } from "../../api/metrics";
import { timeAxis } from "../../ui/charts/timeAxis";
import { readView, type View, viewAddress } from "./address";
import { changeOf, crowdedStretch, errorRate, fineStep, formatShare, formatStep, tokens } from "./measures";
import {
  conditionsOf,
  departureSelection,
  departuresWithin,
  holds,
  innermostFirst,
  narrowed,
  widened,
} from "./selection";
import { sorted } from "./sorting";

const at = (minute: number) => new Date(Date.UTC(2026, 4, 28, 12, minute)).toISOString();

test("a view comes back from its address, which keeps the range and sends no attribute", () => {
  const labels = { service: "a&b=c", model: "" };
  const selection = { ...labels, from: at(0), turns: true, min_duration_ms: 0.125, attribute: ["k=x&y", "e=é#"] };
  const view: View = { labels, group: "model", selection, factored: ["model"] };
  const address = viewAddress("?range=1h&sel_status=error&kind=span", view);
  expect(readView(address)).toEqual(view);
  expect(address.search).toContain("range=1h");
  expect(address.search).not.toContain("attribute");
});

test("the dashboard's filters hold for a selection that a link gave without them", () => {
  const { selection, group } = readView({ search: "?release=2&sel_name=x&sel_min_duration_ms=no&group=?", hash: "" });
  expect([selection, group]).toEqual([{ release: "2", name: "x" }, "name"]);
  expect(readView({ search: "?release=2", hash: "" }).selection).toBeUndefined();
});

test("a factor is added to a selection once, and taken off alone", () => {
  const filter = { attribute: ["b=2"] };
  const selection = narrowed(narrowed({ name: "x", attribute: ["a=1"] }, filter), filter);
  expect(selection.attribute).toEqual(["a=1", "b=2"]);
  expect([holds(selection, filter), holds(selection, { name: "y" })]).toEqual([true, false]);
  expect(widened(selection, filter)).toEqual({ name: "x", attribute: ["a=1"] });
});

test("removing every condition leaves only the times", () => {
  const times = { from: at(0), to: at(1) };
  const selection: Selection = { ...times, turns: true, model: "", status: "error", min_first_token_ms: 0 };
  const whole = { ...selection, min_duration_ms: 0, max_duration_ms: 40, attribute: ["a=b=c"] };
  const conditions = conditionsOf(whole);
  expect(conditions.map(({ text }) => text)).toEqual(["Turns", "No model", "Failed", "< 40 ms", "recorded", "a = b=c"]);
  expect(conditions.map(({ filter }) => filter).reduce(widened, whole)).toEqual({ ...times, attribute: [] });
});

test("a departure selects the steps that it affected, and is offered to a selection that overlaps it", () => {
  const where = { from: at(5), to: at(9), kind: "tool.call", name: "pay" };
  const slow = { ...where, metric: "latency", min_duration_ms: 300 } as Departure;
  expect(departureSelection(slow)).toEqual({ ...where, min_duration_ms: 300 });
  expect(departureSelection({ ...slow, metric: "errors" })).toEqual({ ...where, status: "error" });
  expect(departuresWithin({ from: at(8), to: at(12) }, [slow])).toEqual([slow]);
  expect(departuresWithin({ from: at(9), to: at(12) }, [slow])).toEqual([]);
});

test("an agent's run goes after a step that departed with it, and otherwise keeps its place", () => {
  const run = { from: at(5), to: at(9), kind: "agent.run", metric: "latency" } as Departure;
  const call: Departure = { ...run, kind: "llm.call" };
  const later = { ...call, from: at(20), to: at(30) };
  expect(innermostFirst([run, call])).toEqual([call, run]);
  expect(innermostFirst([run, later])).toEqual([run, later]);
});

test("unknown is not zero", () => {
  expect(errorRate({ count: 0, errors: 0 })).toBeNull();
  expect(tokens({ input_tokens: null, output_tokens: null })).toBeNull();
  expect(changeOf(5, null)).toBeUndefined();
  expect(sorted([2, null, 10], (one) => one, true)).toEqual([2, 10, null]);
  expect(sorted([2, null, 10], (one) => one, false)).toEqual([10, 2, null]);
});

test("a share is never rounded to none or to all", () => {
  expect([0, 0.00001, 0.372, 0.999, 1].map(formatShare)).toEqual(["0%", "<0.01%", "37%", ">99%", "100%"]);
});

test("a change is a percentage, or a multiple when it is large", () => {
  expect(changeOf(75, 100)).toEqual({ direction: -1, text: "25%", isMarked: true });
  expect(changeOf(0, 0)).toEqual({ direction: 0, text: "0%", isMarked: false });
  expect([changeOf(1200, 100)?.text, changeOf(3, 0)?.text]).toEqual(["12×", "from 0"]);
});

test("only a short range has buckets of seconds", () => {
  expect([fineStep(at(0), at(1)), fineStep(at(0), at(11)), fineStep(at(0))]).toEqual(["5s", undefined, undefined]);
  expect([15, 60, 600, 86_400].map(formatStep)).toEqual(["15 seconds", "minute", "10 minutes", "day"]);
});

test("a closer range is offered when the events fill little of this one", () => {
  const axis = timeAxis({ from: at(0), to: at(5), starts: [0, 1, 2, 3, 4].map(at) });
  const crowded = (counts: number[]) =>
    crowdedStretch(
      axis,
      counts.map((count) => ({ count })),
    );
  expect(crowded([0, 0, 0, 7, 0])).toEqual(axis.buckets[3]);
  expect(crowded([1, 0, 0, 7, 0])).toBeUndefined();
});
