import type { AlertFilters, AlertMetric, AlertRule, NewAlertRule } from "../../api/alerts";
import { METRICS, needsEvents, subjectOf } from "./words";

/** A rule as it is typed. */
export interface Draft {
  name: string;
  metric: AlertMetric;
  threshold: string;
  filters: AlertFilters;
  window_minutes: string;
  min_events: string;
  delay_minutes: string;
  recovery_minutes: string;
  destination_ids: string[];
}

const USUAL_WINDOWS: Partial<Record<AlertMetric, string>> = { cost_usd: "60", silence: "30" };
const usualWindow = (metric: AlertMetric) => USUAL_WINDOWS[metric] ?? "5";
const withoutNoise = (number: number) => Number(number.toPrecision(12));

export function newDraft(destination_ids: string[]): Draft {
  return {
    name: "",
    metric: "p95_ms",
    threshold: METRICS.p95_ms.usual,
    filters: { turns: true },
    window_minutes: "5",
    min_events: "10",
    delay_minutes: "1",
    recovery_minutes: "3",
    destination_ids,
  };
}

export function draftOf(rule: AlertRule): Draft {
  return {
    name: rule.name,
    metric: rule.metric,
    threshold: rule.threshold === null ? "" : String(withoutNoise(rule.threshold * METRICS[rule.metric].scale)),
    filters: rule.filters,
    window_minutes: String(rule.window_minutes),
    min_events: String(rule.min_events),
    delay_minutes: String(rule.delay_minutes),
    recovery_minutes: String(rule.recovery_minutes),
    destination_ids: rule.destination_ids,
  };
}

/** What was typed is kept where it still means the same. */
export function withMetric(draft: Draft, metric: AlertMetric): Draft {
  const [before, after] = [METRICS[draft.metric], METRICS[metric]];
  return {
    ...draft,
    metric,
    threshold: before.unit === after.unit && draft.threshold !== before.usual ? draft.threshold : after.usual,
    window_minutes: draft.window_minutes === usualWindow(draft.metric) ? usualWindow(metric) : draft.window_minutes,
    filters: needsEvents(metric) ? draft.filters : { ...draft.filters, turns: undefined },
  };
}

export function suggestedName({ metric, filters }: Draft): string {
  return `${METRICS[metric].label} of ${filters.name || filters.model || subjectOf(filters)}`.slice(0, 100);
}

export function ruleOf(draft: Draft): NewAlertRule {
  const { metric, threshold } = draft;
  return {
    ...draft,
    name: draft.name.trim() || suggestedName(draft),
    threshold: threshold === "" ? null : withoutNoise(Number(threshold) / METRICS[metric].scale),
    window_minutes: Number(draft.window_minutes),
    min_events: Number(draft.min_events) || 1,
    delay_minutes: Number(draft.delay_minutes),
    recovery_minutes: Number(draft.recovery_minutes),
  };
}
