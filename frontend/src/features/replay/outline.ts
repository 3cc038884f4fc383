import type { Event } from "../../api/types";

export interface OutlineTurn {
  type: "turn";
  id: string;
  number: number;
  startMs: number;
  endMs: number;
  children: Step[];
}

export interface Step {
  type: "step";
  id: string;
  event: Event;
  /** Other instrumentations' reports of the same model call. */
  duplicates: Event[];
  turn: OutlineTurn;
  parent: Step | null;
  children: Step[];
  depth: number;
  /** Its place among its siblings, from 1. */
  position: number;
  /** Its place in `Outline.steps`. */
  index: number;
}

export type Row = OutlineTurn | Step;

export interface Outline {
  /** In replay order: turn by turn, by time, a parent before its children. */
  steps: Step[];
  /** By event id. A duplicate's id leads to the step that stands for it. */
  stepOf: Map<string, Step>;
}

/** `events` are in replay order, which puts a parent before its children. */
export function buildOutline(events: Event[]): Outline {
  const standing = new Set(events.filter(({ folded_into }) => folded_into === null).map(({ id }) => id));
  const turns = new Map<string, OutlineTurn>();
  const steps: Step[] = [];
  const stepOf = new Map<string, Step>();
  /** For each event, the step under which its children are shown. */
  const holders = new Map<string | null, Step | null>();
  const duplicates: [hostId: string, Event][] = [];

  for (const event of events) {
    const turn = extendTurn(turns, event);
    const parent = holders.get(event.parent_id) ?? null;
    if (event.folded_into !== null && standing.has(event.folded_into)) {
      duplicates.push([event.folded_into, event]);
      holders.set(event.id, stepOf.get(event.folded_into) ?? parent);
    } else {
      const step = addStep(event, turn, parent, steps.length);
      steps.push(step);
      stepOf.set(event.id, step);
      holders.set(event.id, step);
    }
  }
  for (const [hostId, event] of duplicates) {
    const host = stepOf.get(hostId);
    host?.duplicates.push(event);
    if (host) stepOf.set(event.id, host);
  }
  return { steps, stepOf };
}

function extendTurn(turns: Map<string, OutlineTurn>, { trace_id: id, start_time, duration_ms }: Event): OutlineTurn {
  const startMs = Date.parse(start_time);
  const turn = turns.get(id) ?? { type: "turn", id, number: turns.size + 1, startMs, endMs: startMs, children: [] };
  turn.startMs = Math.min(turn.startMs, startMs);
  turn.endMs = Math.max(turn.endMs, startMs + (duration_ms ?? 0));
  turns.set(id, turn);
  return turn;
}

function addStep(event: Event, turn: OutlineTurn, parent: Step | null, index: number): Step {
  const siblings = (parent ?? turn).children;
  const place = { depth: parent ? parent.depth + 1 : 0, position: siblings.length + 1, index };
  const step: Step = { type: "step", id: event.id, event, duplicates: [], turn, parent, children: [], ...place };
  siblings.push(step);
  return step;
}

export function ancestorsOf(step: Step | undefined): Step[] {
  const ancestors = [];
  for (let parent = step?.parent; parent; parent = parent.parent) ancestors.push(parent);
  return ancestors;
}

/**
 * Each turn's heading, then those of its steps that are not within a collapsed row. Depth first, so that parallel
 * branches do not interleave, and without recursion, since a chain of steps can be deeper than the call stack.
 */
export function visibleRows(steps: Step[], collapsed: ReadonlySet<string>): Row[] {
  const rows: Row[] = [];
  const pending: Row[] = [...new Set(steps.map(({ turn }) => turn))].reverse();
  for (let row = pending.pop(); row; row = pending.pop()) {
    rows.push(row);
    if (!collapsed.has(row.id)) for (const child of row.children.toReversed()) pending.push(child);
  }
  return rows;
}

export function hasFailed({ event, duplicates }: Step): boolean {
  return [event, ...duplicates].some(({ status }) => status === "error");
}

/** Where a step lies within its turn, as shares of the turn's length. */
export function timingOf({ event, turn }: Step): { offset: number; length: number } {
  const whole = turn.endMs - turn.startMs || 1;
  return { offset: (Date.parse(event.start_time) - turn.startMs) / whole, length: (event.duration_ms ?? 0) / whole };
}
