import { expect, test } from "vitest";
import type { Event } from "../../api/types";
import { measuresOf } from "./measures";

const report = (fields: Partial<Event>) =>
  ({
    input_tokens: 10,
    output_tokens: 1,
    cost_usd: 0.1,
    time_to_first_token_ms: null,
    usage_counts: false,
    cost_counts: false,
    ...fields,
  }) as Event;

const inner = report({ usage_counts: true });
const outer = report({ cost_usd: 0.5, cost_counts: true, time_to_first_token_ms: 0 });

test("a step takes each measure from the report that counts", () => {
  expect(measuresOf(inner, [outer])).toEqual({ tokens: inner, cost: outer, firstTokenMs: 0, countedElsewhere: null });
});

test("a report alone says which of its measures count elsewhere", () => {
  expect(measuresOf(inner, []).countedElsewhere).toBe("Cost");
  expect(measuresOf(outer, []).countedElsewhere).toBe("Tokens");
  expect(measuresOf(report({}), []).countedElsewhere).toBe("Tokens and cost");
  expect(
    measuresOf(report({ input_tokens: null, output_tokens: null, cost_usd: null }), []).countedElsewhere,
  ).toBeNull();
});
