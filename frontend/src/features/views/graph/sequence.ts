import type { Step } from "../../replay/outline";
import { lengthOf, startOf } from "../times";

/** Clocks are rounded, so a step may seem to begin this long before the one that it follows has ended. */
const SLACK_MS = 2;
/** Of more parallel branches than this, only the last to end are joined, which keeps the work linear. */
const WIDEST_JOIN = 100;

interface Stretch {
  step: Step;
  start: number;
  end: number;
}

function stretchesOf(siblings: Step[]): Stretch[] {
  const stretches = siblings
    .map((step) => {
      const [start, length] = [startOf(step.event), lengthOf(step.event)];
      return { step, start, end: start + length - Math.min(SLACK_MS, length / 2) };
    })
    .sort((a, b) => a.start - b.start);
  // Some frameworks keep a model call open while the tools that it asked for run. They follow it all the same.
  let call: Stretch | undefined;
  for (const stretch of stretches) {
    const { kind } = stretch.step.event;
    if (kind === "llm.call") call = stretch;
    if (kind === "tool.call" && call && stretch.start > call.start + SLACK_MS)
      call.end = Math.min(call.end, stretch.start);
  }
  return stretches;
}

export interface Sequence {
  /** For each sibling, those that it directly follows. Siblings that overlap in time are parallel. */
  before: Map<Step, Step[]>;
  /** Those that nothing follows. */
  last: Step[];
  /** Those that ran beside another. */
  parallel: Set<Step>;
}

export function sequenceOf(siblings: Step[]): Sequence {
  const byStart = stretchesOf(siblings);
  const byEnd = byStart.toSorted((a, b) => a.end - b.end);
  const before = new Map<Step, Step[]>();
  let latest: Step[] = [];
  let ended = 0;

  function endUntil(time: number) {
    for (let next = byEnd[ended]; next && next.end <= time && before.has(next.step); next = byEnd[++ended]) {
      const passed = new Set(before.get(next.step));
      latest = [...latest.filter((step) => !passed.has(step)), next.step].slice(-WIDEST_JOIN);
    }
  }

  const parallel = new Set<Step>();
  let longest: Stretch | undefined;
  for (const stretch of byStart) {
    const { step, start, end } = stretch;
    if (longest && start < longest.end) parallel.add(step).add(longest.step);
    if (!longest || end > longest.end) longest = stretch;
    endUntil(start);
    before.set(step, latest);
  }
  endUntil(Infinity);
  return { before, last: latest, parallel };
}
