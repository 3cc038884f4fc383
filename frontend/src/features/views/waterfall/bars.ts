import type { Kind } from "../../../api/types";
import type { OutlineTurn, Row, Step } from "../../replay/outline";
import { lengthOf, startOf } from "../times";

/** Some SDKs round a start to the millisecond, which is not skew. */
const ROUNDING_MS = 2;

export interface Bar {
  /** In milliseconds from the start of its turn. */
  start: number;
  length: number;
  /** How far it was moved because, by its own clock, it began before its parent. */
  skew: number;
}

export interface Bars {
  barOf: Map<Step, Bar>;
  lengthOfTurn: Map<OutlineTurn, number>;
}

/** `steps` have a parent before its children, so a step moves with its parent. */
export function placeBars(steps: Step[]): Bars {
  const origins = new Map<OutlineTurn, number>();
  for (const { parent, turn, event } of steps) {
    if (!parent) origins.set(turn, Math.min(origins.get(turn) ?? Infinity, startOf(event)));
  }
  const barOf = new Map<Step, Bar>();
  const lengthOfTurn = new Map<OutlineTurn, number>();
  for (const step of steps) {
    const recorded = startOf(step.event) - (origins.get(step.turn) ?? 0);
    const { start: earliest, skew: inherited } = (step.parent && barOf.get(step.parent)) ?? { start: 0, skew: 0 };
    const isBehind = recorded < earliest - ROUNDING_MS;
    const skew = isBehind ? Math.max(inherited, earliest - recorded) : 0;
    const bar = { start: Math.max(recorded + skew, earliest), length: lengthOf(step.event), skew };
    barOf.set(step, bar);
    lengthOfTurn.set(step.turn, Math.max(lengthOfTurn.get(step.turn) ?? 0, bar.start + bar.length));
  }
  return { barOf, lengthOfTurn };
}

export interface Line {
  row: Row;
  /** Among the steps that are shown: those of a hidden kind give way to their children. */
  depth: number;
}

export function linesOf(tree: Row[], hiddenKinds: ReadonlySet<Kind>): Line[] {
  const depthBelow = new Map<Row | null, number>();
  const lines: Line[] = [];
  for (const row of tree) {
    const depth = row.type === "step" ? (depthBelow.get(row.parent) ?? 0) : 0;
    const isShown = row.type === "turn" || !hiddenKinds.has(row.event.kind);
    depthBelow.set(row, isShown ? depth + 1 : depth);
    if (isShown) lines.push({ row, depth });
  }
  return lines;
}

/** The line of a step, or of the nearest row that holds it where it is collapsed or hidden. */
export function placeOf(step: Step, places: ReadonlyMap<Row, number>): number {
  for (let holder: Step | null = step; holder; holder = holder.parent) {
    const place = places.get(holder);
    if (place !== undefined) return place;
  }
  return places.get(step.turn) ?? -1;
}
