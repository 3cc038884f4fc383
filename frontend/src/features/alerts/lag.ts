import type { AlertRule } from "../../api/alerts";

const SLACK_MS = 240_000;

/** Why the states shown may be out of date. */
export function lagOf(rules: AlertRule[], now: number): string | undefined {
  if (rules.some(({ evaluated_at }) => evaluated_at && now - Date.parse(evaluated_at) > SLACK_MS)) {
    return "Rules have not been evaluated for some minutes. Are Playhead's worker and scheduler running?";
  }
  return rules.some(isHeldBack) ? "Rules are behind: they wait for spans that are not indexed yet." : undefined;
}

function isHeldBack({ evaluated_at, evaluated_to, metric, threshold, delay_minutes }: AlertRule): boolean {
  if (!evaluated_at || !evaluated_to) return false;
  const wait = delay_minutes * 60_000 + (metric.endsWith("_ms") ? (threshold ?? 0) : 0);
  return Date.parse(evaluated_at) - Date.parse(evaluated_to) > wait + SLACK_MS;
}
