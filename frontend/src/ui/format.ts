/** What stands for an unknown number, which is never shown as zero. */
export const UNKNOWN = "–";

// The screens are in English, so their numbers and dates are too. Times are in the viewer's zone.
const LOCALE = "en-US";
const whole = new Intl.NumberFormat(LOCALE);
const compact = new Intl.NumberFormat(LOCALE, { notation: "compact", maximumSignificantDigits: 3 });
const dollars = new Intl.NumberFormat(LOCALE, { style: "currency", currency: "USD" });
const tinyDollars = new Intl.NumberFormat(LOCALE, { style: "currency", currency: "USD", maximumSignificantDigits: 1 });

const DAY = { month: "short", day: "numeric" } as const;
const MINUTE = { hour: "2-digit", minute: "2-digit", hourCycle: "h23" } as const;
const SECOND = { ...MINUTE, second: "2-digit" } as const;
const clock = new Intl.DateTimeFormat(LOCALE, SECOND);
const date = new Intl.DateTimeFormat(LOCALE, { ...DAY, year: "numeric" });
const dayAndMinute = new Intl.DateTimeFormat(LOCALE, { ...DAY, ...MINUTE });
const exact = new Intl.DateTimeFormat(LOCALE, {
  ...DAY,
  ...SECOND,
  year: "numeric",
  fractionalSecondDigits: 3,
  timeZoneName: "short",
});

export function formatCount(count: number | null): string {
  return count === null ? UNKNOWN : whole.format(count);
}

export function formatCompact(count: number | null): string {
  return count !== null && count >= 100_000 ? compact.format(count) : formatCount(count);
}

export function plural(count: number, noun: string, nouns = `${noun}s`): string {
  return `${formatCount(count)} ${count === 1 ? noun : nouns}`;
}

export function formatDuration(ms: number | null): string {
  if (ms === null) return UNKNOWN;
  if (ms > 0 && ms < 1) return "<1 ms";
  // Each limit is where rounding would reach the next unit.
  if (ms < 999.5) return `${Math.round(ms)} ms`;
  if (ms < 9995) return `${(ms / 1000).toFixed(2)} s`;
  if (ms < 59_950) return `${(ms / 1000).toFixed(1)} s`;
  const seconds = Math.round(ms / 1000);
  if (seconds < 3600) return `${Math.floor(seconds / 60)} min ${seconds % 60} s`;
  const minutes = Math.round(seconds / 60);
  return `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

export function formatBytes(bytes: number): string {
  if (bytes < 1024) return plural(bytes, "byte");
  return bytes < 2 ** 20 ? `${formatCount(Math.round(bytes / 1024))} KiB` : `${(bytes / 2 ** 20).toFixed(1)} MiB`;
}

/** For a code that this build has not heard of. */
export function codeInWords(code: string): string {
  return code.charAt(0).toUpperCase() + code.slice(1).replaceAll("_", " ");
}

export function formatCost(usd: number | null): string {
  if (usd === null) return UNKNOWN;
  if (usd === 0 || usd >= 1) return dollars.format(usd);
  return usd < 0.0001 ? tinyDollars.format(usd) : `$${usd.toFixed(4)}`;
}

export const formatClock = (time: string) => clock.format(new Date(time));
export const formatMinute = (time: string) => dayAndMinute.format(new Date(time));
export const formatExactTime = (time: string) => exact.format(new Date(time));

export function formatAgo(time: string, now: number): string {
  const then = new Date(time);
  const minutes = Math.trunc((now - then.getTime()) / 60_000);
  if (minutes === 0) return "just now";
  // A sender's clock can be ahead, and then the date says more than "in 3 h" would.
  if (minutes > 0 && minutes < 60) return `${minutes} min ago`;
  if (minutes > 0 && minutes < 24 * 60) return `${Math.floor(minutes / 60)} h ago`;
  return then.getFullYear() === new Date(now).getFullYear() ? dayAndMinute.format(then) : date.format(then);
}
