import type { Step } from "../replay/outline";
import type { Beat } from "./pace";

/** Positions are shares of the whole track, from 0 to 1. */
export interface Stretch {
  from: number;
  to: number;
}

export interface Bar extends Stretch {
  step: Step;
  lane: number;
}

export interface Track {
  /** One for each step. Each begins after the one before it, so every step has a place that is its alone. */
  bars: Bar[];
  lanes: number;
  /** Idle time that is drawn shorter than it was. */
  pauses: (Stretch & { ms: number })[];
}

const MOST_LANES = 4;
const ALWAYS_A_PAUSE_MS = 1000;
/** Start times are read to the millisecond, so a smaller overlap is not one. */
const ROUNDING_MS = 1;

/** The first index, up to `length`, for which a test that turns from false to true holds. */
export function firstWhere(length: number, holds: (index: number) => boolean): number {
  let [low, high] = [0, length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (holds(middle)) high = middle;
    else low = middle + 1;
  }
  return low;
}

export function layOut(steps: Step[], beats: Beat[]): Track {
  const { starts, pauses, length, leastWidth } = measure(beats);
  const lastOfTurn = new Map(steps.map(({ turn, index }) => [turn, index]));
  const laneEnds: number[] = [];

  const bars = steps.map((step, at): Bar => {
    const end = beats[at]?.end ?? 0;
    const later = (lastOfTurn.get(step.turn) ?? at) - at;
    const lastOverlapped = at + firstWhere(later, (by) => (beats[at + 1 + by]?.start ?? 0) >= end - ROUNDING_MS);
    const { start = 0, busy = 0 } = beats[lastOverlapped] ?? {};
    const from = starts[at] ?? 0;
    const to = (starts[lastOverlapped] ?? 0) + Math.max(Math.min(end - start, busy), leastWidth);
    return { step, from: from / length, to: to / length, lane: takeLane(laneEnds, at, lastOverlapped) };
  });
  return {
    bars,
    lanes: Math.max(1, laneEnds.length),
    pauses: pauses.map(({ from, to, ms }) => ({ from: from / length, to: to / length, ms })),
  };
}

/** In milliseconds of work, with room made for the briefest steps and taken from the pauses. */
function measure(beats: Beat[]) {
  const work = beats.reduce((sum, { busy }) => sum + busy, 0) || 1;
  const leastWidth = work * Math.min(0.01, 0.4 / beats.length);
  const isPause = ({ idle }: Beat) => idle > Math.min(ALWAYS_A_PAUSE_MS, work / 10);
  const pauseWidth = work * Math.min(0.02, 0.15 / beats.filter(isPause).length);
  const pauses: Track["pauses"] = [];
  let length = 0;
  const starts = beats.map((beat) => {
    const start = length;
    length += Math.max(beat.busy, leastWidth);
    if (isPause(beat)) pauses.push({ from: length, to: length + pauseWidth, ms: beat.idle });
    length += isPause(beat) ? pauseWidth : beat.idle;
    return start;
  });
  return { starts, pauses, length, leastWidth };
}

/** `laneEnds` has, for each lane, the last step that began while it was in use. When all are, the soonest free is shared. */
function takeLane(laneEnds: number[], first: number, last: number): number {
  let lane = laneEnds.findIndex((end) => end < first);
  if (lane < 0) lane = laneEnds.length < MOST_LANES ? laneEnds.length : laneEnds.indexOf(Math.min(...laneEnds));
  laneEnds[lane] = Math.max(laneEnds[lane] ?? last, last);
  return lane;
}

/** Of `bars`, the one under a point in a lane; failing that, the last to have begun by then. */
export function barAt(bars: Bar[], position: number, lane?: number): Bar | undefined {
  const begun = firstWhere(bars.length, (at) => (bars[at]?.from ?? 0) > position) - 1;
  for (let at = begun; lane !== undefined && at >= 0; at--) {
    const bar = bars[at];
    if (bar?.lane !== lane) continue;
    if (bar.to >= position) return bar;
    break;
  }
  return bars[Math.max(0, begun)];
}
