/** The stretch of a turn that is on screen, in milliseconds. */
export interface Axis {
  from: number;
  length: number;
}

const SECOND = 1000;
const MINUTE = 60 * SECOND;
const HOUR = 60 * MINUTE;
const CLOCK_INTERVALS = [15 * SECOND, 30 * SECOND, ...[1, 2, 5, 10, 15, 30, 60].map((count) => count * MINUTE)];

/** When zoomed, it moves half a screen at a time, so that the bars stand still while the playhead crosses them. */
export function axisOf(turnLength: number, zoom = 1, playhead = 0): Axis {
  const whole = turnLength || 1;
  const length = whole / zoom;
  const page = Math.floor(playhead / (length / 2) - 0.25);
  return { from: Math.max(0, Math.min((page * length) / 2, whole - length)), length };
}

export function shareOf({ from, length }: Axis, ms: number): number {
  return (ms - from) / length;
}

function roundUp(value: number): number {
  const power = 10 ** Math.floor(Math.log10(value));
  return power * ([1, 2, 5].find((times) => times * power >= value) ?? 10);
}

function intervalOf(least: number): number {
  if (least <= 10 * SECOND) return roundUp(least);
  return CLOCK_INTERVALS.find((interval) => interval >= least) ?? roundUp(least / HOUR) * HOUR;
}

export interface Tick {
  share: number;
  label: string;
}

/** At round times, and no more than `most` intervals to the axis. */
export function ticksOf(axis: Axis, most: number): Tick[] {
  const interval = intervalOf(axis.length / most);
  const first = Math.ceil(axis.from / interval);
  const count = Math.min(most + 1, Math.ceil((axis.from + axis.length) / interval) - first);
  const [unit, name] = unitOf(interval, axis.from + axis.length);
  return Array.from({ length: count }, (_, at) => {
    const ms = (first + at) * interval;
    return { share: shareOf(axis, ms), label: ms === 0 ? "0" : `${Number((ms / unit).toFixed(6))} ${name}` };
  });
}

function unitOf(interval: number, end: number): [number, string] {
  if (interval >= HOUR) return [HOUR, "h"];
  if (interval >= MINUTE) return [MINUTE, "min"];
  return end > SECOND ? [SECOND, "s"] : [1, "ms"];
}
