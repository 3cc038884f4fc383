import type { Step } from "../replay/outline";

/** A step's time, and the stretch from its start to the next step's. All in milliseconds. */
export interface Beat {
  /** Never before that of the step before it in its turn. */
  start: number;
  /** A step that only holds others ends where it starts: the work is theirs. */
  end: number;
  /** The part of the stretch in which some step was at work. */
  busy: number;
  /** The rest. After a turn's last step, it lasts until the next turn. */
  idle: number;
}

const DWELL_MS = { least: 300, leastAtAnySpeed: 30, longestIdle: 700 };

function onlyHoldsOthers({ event, children }: Step): boolean {
  return children.length > 0 && (event.kind === "agent.run" || event.kind === "span");
}

/** Children that began before their parent are on another clock, and move together so that they keep their spacing. */
function startsOf(steps: Step[]): number[] {
  const reported = steps.map(({ event }) => Date.parse(event.start_time) || 0);
  const childShifts = new Map<Step | null, number>();
  const starts: number[] = [];
  for (const step of steps) {
    const shift = childShifts.get(step.parent) ?? 0;
    const earliest = steps[step.index - 1]?.turn === step.turn ? (starts.at(-1) ?? 0) : -Infinity;
    const start = Math.max((reported[step.index] ?? 0) + shift, earliest);
    starts.push(start);
    if (step.children.length === 0) continue;
    const firstChild = step.children.reduce((least, { index }) => Math.min(least, reported[index] ?? 0), Infinity);
    childShifts.set(step, Math.max(shift, start - firstChild));
  }
  return starts;
}

/** One for each step. Turns that overlapped are taken one after the other. */
export function beatsOf(steps: Step[]): Beat[] {
  const starts = startsOf(steps);
  let busyUntil = -Infinity;
  return steps.map((step, at) => {
    const start = starts[at] ?? 0;
    const end = start + (onlyHoldsOthers(step) ? 0 : Math.max(0, step.event.duration_ms ?? 0));
    busyUntil = steps[at - 1]?.turn === step.turn ? Math.max(busyUntil, end) : end;
    const untilNext = (starts[at + 1] ?? start) - start;
    const busy = steps[at + 1]?.turn === step.turn ? Math.min(busyUntil - start, untilNext) : busyUntil - start;
    return { start, end, busy, idle: Math.max(0, untilNext - busy) };
  });
}

/** How long playback stays on a step. */
export function dwellOf({ busy, idle }: Beat, speed: number): number {
  const original = Math.max(busy + Math.min(idle, DWELL_MS.longestIdle), DWELL_MS.least);
  return Math.max(original / speed, DWELL_MS.leastAtAnySpeed);
}
