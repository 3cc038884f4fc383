import { expect, test } from "vitest";
import type { AlertRule } from "../../api/alerts";
import { lagOf } from "./lag";

const at = (minute: number) => new Date(minute * 60_000).toISOString();
const rule = { metric: "p95_ms", threshold: 600_000, delay_minutes: 1, evaluated_at: at(60) } as AlertRule;

test("a rule's own wait is no lag, but a backlog or a stopped worker is", () => {
  expect(lagOf([{ ...rule, evaluated_to: at(48) }], 60 * 60_000)).toBeUndefined();
  expect(lagOf([{ ...rule, evaluated_to: at(30) }], 60 * 60_000)).toContain("not indexed");
  expect(lagOf([{ ...rule, evaluated_to: at(48) }], 70 * 60_000)).toContain("worker");
});
