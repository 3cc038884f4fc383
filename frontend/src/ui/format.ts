/** What stands for an unknown number, which is never shown as zero. */
export const UNKNOWN = "–";

// The screens are in English, so their numbers and dates are too. Times are in the viewer's zone.
// The usual ones are written without Intl, whose first use holds up a page for about 20 ms.
const MONTHS = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"];
const MAGNITUDES = ["K", "M", "B", "T"];
const BYTE_UNITS = ["MiB", "GiB", "TiB"];

const grouped = (digits: string) => digits.replace(/\B(?=(\d{3})+$)/g, ",");
const padded = (part: number, length = 2) => String(part).padStart(length, "0");

export function formatCount(count: number | null): string {
  if (count === null) return UNKNOWN;
  return Number.isSafeInteger(count) ? grouped(String(count)) : count.toLocaleString("en-US");
}

export function formatCompact(count: number | null): string {
  if (count === null || count < 100_000) return formatCount(count);
  const rounded = Number(Number(count).toPrecision(3));
  const at = MAGNITUDES.findLastIndex((_, at) => rounded >= 1000 ** (at + 1));
  return `${rounded / 1000 ** (at + 1)}${MAGNITUDES[at]}`;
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
  if (bytes < 2 ** 20) return `${formatCount(Math.round(bytes / 1024))} KiB`;
  const at = BYTE_UNITS.findLastIndex((_, at) => bytes >= 1024 ** (at + 2));
  return `${(bytes / 1024 ** (at + 2)).toFixed(1)} ${BYTE_UNITS[at]}`;
}

/** For a code that this build has not heard of. */
export function codeInWords(code: string): string {
  return code.charAt(0).toUpperCase() + code.slice(1).replaceAll("_", " ");
}

export function formatCost(usd: number | null): string {
  if (usd === null) return UNKNOWN;
  if (usd === 0 || usd >= 1) return `$${usd.toFixed(2).replace(/^\d+/, grouped)}`;
  if (usd >= 0.0001) return `$${usd.toFixed(4)}`;
  return usd.toLocaleString("en-US", { style: "currency", currency: "USD", maximumSignificantDigits: 1 });
}

const dayOf = (time: Date) => `${MONTHS[time.getMonth()]} ${time.getDate()}`;
const dateOf = (time: Date) => `${dayOf(time)}, ${time.getFullYear()}`;
const minuteOf = (time: Date) => `${padded(time.getHours())}:${padded(time.getMinutes())}`;

function zoneOf(time: Date): string {
  const ahead = -time.getTimezoneOffset();
  if (ahead === 0) return "UTC";
  const [hours, minutes] = [Math.floor(Math.abs(ahead) / 60), Math.abs(ahead) % 60];
  return `UTC${ahead > 0 ? "+" : "-"}${hours}${minutes ? `:${padded(minutes)}` : ""}`;
}

export function formatClock(time: string): string {
  const then = new Date(time);
  return `${minuteOf(then)}:${padded(then.getSeconds())}`;
}

export function formatDate(time: string): string {
  return dateOf(new Date(time));
}

export function formatMinute(time: string): string {
  const then = new Date(time);
  return `${dayOf(then)}, ${minuteOf(then)}`;
}

export function formatExactTime(time: string): string {
  const then = new Date(time);
  return `${dateOf(then)}, ${formatClock(time)}.${padded(then.getMilliseconds(), 3)} ${zoneOf(then)}`;
}

export function formatAgo(time: string, now: number): string {
  const then = new Date(time);
  const minutes = Math.trunc((now - then.getTime()) / 60_000);
  if (minutes === 0) return "just now";
  // A sender's clock can be ahead, and then the date says more than "in 3 h" would.
  if (minutes > 0 && minutes < 60) return `${minutes} min ago`;
  if (minutes > 0 && minutes < 24 * 60) return `${Math.floor(minutes / 60)} h ago`;
  return then.getFullYear() === new Date(now).getFullYear() ? formatMinute(time) : dateOf(then);
}
