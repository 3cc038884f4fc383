import { clamp } from "./scales";

/** Milliseconds since 1970. */
export interface Stretch {
  from: number;
  to: number;
}

export interface TimeAxis extends Stretch {
  /** The first and the last may be cut short. */
  buckets: Stretch[];
}

export interface Tick {
  place: number;
  text: string;
}

const MINUTE = 60_000;
const DAY = 1440;
const TICK_MINUTES = [1, 2, 5, 10, 15, 30, 60, 120, 180, 360, 720, DAY, 2 * DAY, 7 * DAY, 14 * DAY];

const DATE = { month: "short", day: "numeric" } as const;
const CLOCK = { hour: "2-digit", minute: "2-digit", hourCycle: "h23" } as const;
const date = new Intl.DateTimeFormat("en-US", DATE);
const dateWithYear = new Intl.DateTimeFormat("en-US", { ...DATE, year: "numeric" });
const minute = new Intl.DateTimeFormat("en-US", CLOCK);
const second = new Intl.DateTimeFormat("en-US", { ...CLOCK, second: "2-digit" });

export function stretchOf({ from, to }: { from: string; to: string }): Stretch {
  return { from: Date.parse(from), to: Date.parse(to) };
}

export function timeAxis(range: { from: string; to: string; starts: string[] }): TimeAxis {
  const { from, to } = stretchOf(range);
  const starts = range.starts.map((start) => Math.max(Date.parse(start), from));
  return { from, to, buckets: starts.map((start, at) => ({ from: start, to: starts[at + 1] ?? to })) };
}

export function placeOf({ from, to }: Stretch, time: number): number {
  return clamp((time - from) / (to - from || 1), 0, 1);
}

export function bucketAt(axis: TimeAxis, place: number): number {
  const time = axis.from + place * (axis.to - axis.from);
  const found = axis.buckets.findIndex(({ to }) => time < to);
  return found < 0 ? axis.buckets.length - 1 : found;
}

/** From one bucket to another, both included, in either order. */
export function stretchAcross({ buckets, from, to }: TimeAxis, one: number, other: number): Stretch {
  return { from: buckets[Math.min(one, other)]?.from ?? from, to: buckets[Math.max(one, other)]?.to ?? to };
}

/** At round times of the viewer's clock, however that zone is offset, and through its changes. */
export function timeTicks(range: Stretch, most: number): Tick[] {
  const least = (range.to - range.from) / MINUTE / Math.max(most, 1);
  const step = TICK_MINUTES.find((minutes) => minutes >= least) ?? Math.ceil(least / (30 * DAY)) * 30 * DAY;
  const first = new Date(range.from);
  const ticks = new Map<number, string>();
  for (let minutes = 0; ; minutes += step) {
    const time = new Date(first.getFullYear(), first.getMonth(), first.getDate(), 0, minutes);
    if (time.getTime() > range.to) break;
    const format = time.getHours() + time.getMinutes() > 0 ? minute : step > 60 * DAY ? dateWithYear : date;
    if (time >= first) ticks.set(placeOf(range, time.getTime()), format.format(time));
  }
  return [...ticks].map(([place, text]) => ({ place, text }));
}

export function formatStretch({ from, to }: Stretch): string {
  const clock = from % MINUTE || to % MINUTE ? second : minute;
  const day = new Date(from).getFullYear() === new Date().getFullYear() ? date : dateWithYear;
  const lastDay = new Date(from).toDateString() === new Date(to).toDateString() ? "" : `${day.format(to)}, `;
  return `${day.format(from)}, ${clock.format(from)} – ${lastDay}${clock.format(to)}`;
}
