import type { Event } from "../../api/types";
import { totalTokens } from "../../ui/usage";
import type { Step } from "../replay/outline";

/** Null until some step has reported a figure. */
export interface Totals {
  tokens: number | null;
  cost_usd: number | null;
  unpriced_calls: number;
}

export const NOTHING_YET: Totals = { tokens: null, cost_usd: null, unpriced_calls: 0 };

function plus(sum: number | null, more: number | null): number | null {
  return more === null ? sum : (sum ?? 0) + more;
}

function withReport(totals: Totals, report: Event): Totals {
  return {
    ...totals,
    tokens: plus(totals.tokens, report.usage_counts ? totalTokens(report) : null),
    cost_usd: plus(totals.cost_usd, report.cost_counts ? report.cost_usd : null),
  };
}

/** For each step, what has been spent up to and including it. */
export function runningTotals(steps: Step[]): Totals[] {
  let totals = NOTHING_YET;
  return steps.map(({ event, duplicates }) => {
    const reports = [event, ...duplicates];
    totals = reports.reduce(withReport, totals);
    const isUnpriced = event.kind === "llm.call" && reports.every(({ cost_usd }) => cost_usd === null);
    if (isUnpriced) totals = { ...totals, unpriced_calls: totals.unpriced_calls + 1 };
    return totals;
  });
}
