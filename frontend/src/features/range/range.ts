export const MINUTE_MS = 60_000;
const HOUR_MS = 60 * MINUTE_MS;
const DAY_MS = 24 * HOUR_MS;

export const PRESETS = [
  { name: "15m", label: "Last 15 minutes", ms: 15 * MINUTE_MS },
  { name: "1h", label: "Last hour", ms: HOUR_MS },
  { name: "6h", label: "Last 6 hours", ms: 6 * HOUR_MS },
  { name: "24h", label: "Last 24 hours", ms: DAY_MS },
  { name: "7d", label: "Last 7 days", ms: 7 * DAY_MS },
  { name: "30d", label: "Last 30 days", ms: 30 * DAY_MS },
  { name: "all", label: "All time", ms: undefined },
];

/** A preset's name, or else fixed times, of which one may be open. Empty where the page's default holds. */
export interface RangeChoice {
  range?: string;
  from?: string;
  to?: string;
}

export interface Bounds {
  from: string | undefined;
  to: string | undefined;
}

const ISO_TIME = /^\d{4}-\d\d-\d\d(T|$)/;
/** The server counts nanoseconds since 1970 in 64 bits. */
const LATEST_MS = Date.UTC(2262, 0);

const iso = (ms: number) => new Date(ms).toISOString();
const nextMinute = (ms: number) => (Math.floor(ms / MINUTE_MS) + 1) * MINUTE_MS;

function timeIn(text: string | null | undefined): string | undefined {
  // The plus of an offset that was not escaped arrives as a space.
  const ms = text && ISO_TIME.test(text) ? Date.parse(text.replace(" ", "+")) : Number.NaN;
  return ms >= 0 && ms < LATEST_MS ? iso(ms) : undefined;
}

export function presetOf({ range }: RangeChoice) {
  return PRESETS.find(({ name }) => name === range);
}

/** Whatever makes no sense is left out. */
export function readChoice(search: string): RangeChoice {
  const given = new URLSearchParams(search);
  const preset = presetOf({ range: given.get("range") ?? undefined });
  if (preset) return { range: preset.name };
  const [from, to] = [timeIn(given.get("from")), timeIn(given.get("to"))];
  if (from && to && from >= to) return {};
  return { ...(from && { from }), ...(to && { to }) };
}

export function isChosen({ range, from, to }: RangeChoice): boolean {
  return Boolean(range || from || to);
}

/** A relative range is whole minutes, the one under way included. */
export function boundsOf(choice: RangeChoice, now: number): Bounds {
  const ms = presetOf(choice)?.ms;
  if (ms) return { from: iso(nextMinute(now) - ms), to: iso(nextMinute(now)) };
  return { from: choice.from, to: choice.to };
}

function spanOf(choice: RangeChoice, now: number) {
  const { from, to } = boundsOf(choice, now);
  if (!from) return undefined;
  const [start, end] = [Date.parse(from), to ? Date.parse(to) : nextMinute(now)];
  return end > start ? { start, end, ms: end - start } : undefined;
}

/** A range that would pass the present ends there, and follows it again if a preset is that long. */
function endingAt(end: number, ms: number, now: number): RangeChoice {
  const preset = end >= nextMinute(now) && PRESETS.find((each) => each.ms === ms);
  if (preset) return { range: preset.name };
  const last = Math.min(end, nextMinute(now));
  return { from: iso(Math.max(0, last - ms)), to: iso(last) };
}

/** Each of these three is undefined where there is nowhere to go. */
export function earlier(choice: RangeChoice, now: number): RangeChoice | undefined {
  const span = spanOf(choice, now);
  return span?.start ? { from: iso(Math.max(0, span.start - span.ms)), to: iso(span.start) } : undefined;
}

export function later(choice: RangeChoice, now: number): RangeChoice | undefined {
  const span = spanOf(choice, now);
  return span && span.end < now ? endingAt(span.end + span.ms, span.ms, now) : undefined;
}

export function wider(choice: RangeChoice, now: number): RangeChoice | undefined {
  const preset = presetOf(choice);
  if (preset) return preset.ms ? { range: PRESETS[PRESETS.indexOf(preset) + 1]?.name } : undefined;
  const span = spanOf(choice, now);
  if (!span) return undefined;
  const margin = Math.ceil(span.ms / 2 / MINUTE_MS) * MINUTE_MS;
  return endingAt(span.end + margin, span.ms + 2 * margin, now);
}
