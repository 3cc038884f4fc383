import type { AlertFilters, AlertMetric, NewAlertRule } from "../../api/alerts";
import { formatCost, formatDuration, plural, UNKNOWN } from "../../ui/format";

export const TEXT_LABELS = ["name", "model", "service", "environment", "release"] as const;

/** `scale` turns the API's number into the form's. `usual` is the threshold first offered, in the form's unit. */
export const METRICS: Record<AlertMetric, { label: string; unit: string; scale: number; usual: string }> = {
  p50_ms: { label: "p50 latency", unit: "seconds", scale: 0.001, usual: "5" },
  p95_ms: { label: "p95 latency", unit: "seconds", scale: 0.001, usual: "15" },
  p99_ms: { label: "p99 latency", unit: "seconds", scale: 0.001, usual: "30" },
  error_rate: { label: "Error rate", unit: "%", scale: 100, usual: "5" },
  cost_usd: { label: "Cost", unit: "US dollars", scale: 1, usual: "10" },
  silence: { label: "Silence", unit: "", scale: 1, usual: "" },
};

export const needsEvents = (metric: AlertMetric) => metric !== "cost_usd" && metric !== "silence";

export function formatAmount(metric: AlertMetric, value: number | null): string {
  if (value === null) return UNKNOWN;
  if (metric === "silence") return plural(value, "event");
  if (metric === "error_rate") return `${Number((value * 100).toPrecision(3))}%`;
  return metric === "cost_usd" ? formatCost(value) : formatDuration(value);
}

function formatMinutes(minutes: number): string {
  if (minutes > 0 && minutes % 1440 === 0) return plural(minutes / 1440, "day");
  return minutes > 0 && minutes % 60 === 0 ? plural(minutes / 60, "hour") : plural(minutes, "minute");
}

export function subjectOf(filters: AlertFilters = {}): string {
  const labels = (["kind", ...TEXT_LABELS] as const)
    .filter((label) => filters[label] !== undefined)
    .map((label) => `${label} ${filters[label] || "none"}`);
  return (filters.turns ? "turns" : "steps") + (labels.length ? ` (${labels.join(", ")})` : "");
}

export function conditionOf({ metric, threshold = null, filters, window_minutes = 0 }: NewAlertRule): string {
  const [subject, window] = [subjectOf(filters), formatMinutes(window_minutes)];
  if (metric === "silence") return `Fires when there are no ${subject} for ${window}`;
  return `Fires when the ${METRICS[metric].label.toLowerCase()} of ${subject} is above ${formatAmount(metric, threshold)} over ${window}`;
}

export function summaryOf(rule: NewAlertRule, destinations: string[]): string {
  const given = needsEvents(rule.metric) ? `, given at least ${plural(rule.min_events ?? 1, "event")}` : "";
  const after = rule.recovery_minutes ? `after ${formatMinutes(rule.recovery_minutes)} of health` : "once that ends";
  const told = destinations.length ? `Tells ${new Intl.ListFormat("en").format(destinations)}.` : "Tells nobody.";
  return `${conditionOf(rule)}${given}. Recovers ${after}. ${told}`;
}
