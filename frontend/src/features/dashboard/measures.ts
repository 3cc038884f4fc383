import type { Line, Measures } from "../../api/metrics";
import type { Unit } from "../../ui/charts/SeriesChart";
import type { Stretch, TimeAxis } from "../../ui/charts/timeAxis";
import { formatCompact, formatCost, formatDuration, UNKNOWN } from "../../ui/format";

export type Measure = (measures: Measures) => number | null;

const short = new Intl.NumberFormat("en-US", { notation: "compact", maximumSignificantDigits: 3 });
const percent = new Intl.NumberFormat("en-US", { style: "percent", maximumSignificantDigits: 2 });

export function formatShare(share: number | null): string {
  if (share === null) return UNKNOWN;
  if (share > 0 && share < 0.0001) return "<0.01%";
  return share < 1 && share >= 0.995 ? ">99%" : percent.format(share);
}

export const DURATION: Unit = {
  format: formatDuration,
  tick: (ms) => (ms === 0 ? "0" : ms < 1000 ? `${short.format(ms)} ms` : `${short.format(ms / 1000)} s`),
  least: 1,
};
export const COUNT: Unit = { format: formatCompact, tick: short.format, least: 1 };
export const SHARE: Unit = { format: formatShare, tick: percent.format, least: 0.001 };
export const COST: Unit = { format: formatCost, tick: (usd) => `$${short.format(usd)}`, least: 0.0001 };

export const errorRate = ({ errors, count }: Pick<Measures, "errors" | "count">) => (count > 0 ? errors / count : null);

export const cost: Measure = ({ cost_usd }) => cost_usd;

export function tokens({ input_tokens, output_tokens }: Pick<Measures, "input_tokens" | "output_tokens">) {
  return input_tokens === null && output_tokens === null ? null : (input_tokens ?? 0) + (output_tokens ?? 0);
}

export interface Change {
  direction: -1 | 0 | 1;
  text: string;
  /** Large enough to be given a colour. */
  isMarked: boolean;
}

/** Undefined where either side is unknown. */
export function changeOf(now: number | null, before: number | null): Change | undefined {
  if (now === null || before === null) return undefined;
  if (before === 0 && now > 0) return { direction: 1, text: "from 0", isMarked: true };
  const percentage = before === 0 ? 0 : Math.round((now / before - 1) * 100);
  const size = Math.abs(percentage);
  const text = percentage >= 200 ? `${short.format(Math.round((now / before) * 10) / 10)}×` : `${size}%`;
  return { direction: size === 0 ? 0 : percentage > 0 ? 1 : -1, text, isMarked: size >= 10 };
}

const FEWEST_TO_JUDGE = 30;

/** A change from or to a handful of events is neither good nor bad news. */
export function isTelling({ total, previous_total }: Pick<Line, "total" | "previous_total">): boolean {
  return Math.min(total.count, previous_total.count) >= FEWEST_TO_JUDGE;
}

const SECONDS_IN = { day: 86_400, hour: 3600, minute: 60, second: 1 };

export function formatStep(seconds: number): string {
  const [name, size] = Object.entries(SECONDS_IN).find(([, one]) => seconds % one === 0) ?? ["second", 1];
  return seconds === size ? name : `${seconds / size} ${name}s`;
}

/** The server's own steps are whole minutes, which would leave a short range with a few buckets. */
export function fineStep(from = "", to = ""): string | undefined {
  const minutes = (Date.parse(to) - Date.parse(from)) / 60_000;
  return minutes <= 2 ? "5s" : minutes <= 10 ? "15s" : undefined;
}

type Counted = Pick<Measures, "count">[];

/** From the first bucket with an event to the last. */
export function busyStretch(axis: TimeAxis, buckets: Counted): Stretch {
  const busy = axis.buckets.filter((_, at) => buckets[at]?.count);
  return { from: busy[0]?.from ?? axis.from, to: busy.at(-1)?.to ?? axis.to };
}

const LEAST_FILLED = 0.3;

/** Where the events are, if they fill so little of the range that the charts are hard to read. */
export function crowdedStretch(axis: TimeAxis, buckets: Counted): Stretch | undefined {
  const busy = busyStretch(axis, buckets);
  return busy.to - busy.from < LEAST_FILLED * (axis.to - axis.from) ? busy : undefined;
}
