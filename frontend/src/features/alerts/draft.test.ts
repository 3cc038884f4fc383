import { expect, test } from "vitest";
import type { AlertRule } from "../../api/alerts";
import { draftOf, newDraft, ruleOf, withMetric } from "./draft";
import { summaryOf } from "./words";

test("a threshold is typed in plain units, and comes back as it was typed", () => {
  const rule = ruleOf({ ...withMetric(newDraft([]), "error_rate"), threshold: "7" });
  expect(rule.threshold).toBe(0.07);
  expect(draftOf(rule as AlertRule).threshold).toBe("7");
  expect(ruleOf({ ...newDraft([]), threshold: "1.1" }).threshold).toBe(1100);
});

test("another metric keeps only what still means the same", () => {
  const typed = { ...newDraft([]), threshold: "2" };
  expect(withMetric(typed, "p99_ms").threshold).toBe("2");
  expect(withMetric(typed, "cost_usd")).toMatchObject({
    threshold: "10",
    window_minutes: "60",
    filters: { turns: undefined },
  });
});

test("a rule is summed up in plain words", () => {
  expect(summaryOf(ruleOf(newDraft([])), ["Ops", "Ada"])).toBe(
    "Fires when the p95 latency of turns is above 15.0 s over 5 minutes, given at least 10 events. " +
      "Recovers after 3 minutes of health. Tells Ops and Ada.",
  );
  const silence = { ...withMetric(newDraft([]), "silence"), filters: { service: "shop" }, recovery_minutes: "0" };
  expect(summaryOf(ruleOf(silence), [])).toBe(
    "Fires when there are no steps (service shop) for 30 minutes. Recovers once that ends. Tells nobody.",
  );
});
