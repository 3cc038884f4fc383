import type { Checkpoint, CheckpointState } from "../../api/checkpoints";
import type { Fields } from "../../ui/payload/json";
import type { Outline, Step } from "../replay/outline";

/** A checkpoint in its place in the replay. */
export interface Mark {
  checkpoint: Checkpoint;
  title: string;
  /** The nodes that lead to its subgraph. */
  path: string[];
  run: Step | undefined;
  /** Those that ran from it. */
  steps: Step[];
}

export function marksOf(checkpoints: Checkpoint[], outline: Outline): Mark[] {
  const byId = new Map(checkpoints.map((checkpoint) => [checkpoint.id, checkpoint]));
  return checkpoints.map((checkpoint) => ({
    checkpoint,
    title: titleOf(checkpoint, byId.get(checkpoint.parent_id ?? "")),
    path: checkpoint.namespace
      .split("|")
      .filter((part) => !/^\d*$/.test(part))
      .map((part) => part.replace(/:.*/, "")),
    run: outline.stepOf.get(checkpoint.run_event_id),
    steps: [...new Set(checkpoint.event_ids.flatMap((id) => outline.stepOf.get(id) ?? []))],
  }));
}

function titleOf({ source, parent_id }: Checkpoint, parent: Checkpoint | undefined): string {
  if (source === "input") return "Start";
  if (source === "update") return "After update_state";
  if (source === "fork") return "Forked";
  if (!parent) return parent_id === null ? "Start" : "Found in the thread";
  return `After ${nodesInWords(parent.next) || "a superstep"}`;
}

export function nodesInWords(nodes: string[]): string {
  const counts = new Map<string, number>();
  for (const node of nodes) counts.set(node, (counts.get(node) ?? 0) + 1);
  return [...counts]
    .map(([node, count]) => (node === "__start__" ? "the input" : count > 1 ? `${node} ×${count}` : node))
    .join(", ");
}

/** The position of the checkpoint that the graph was at when `current` began. */
export function markAt(marks: Mark[], current: Step | undefined): number {
  if (!current) return 0;
  const own = marks.findIndex(({ steps }) => steps.includes(current));
  if (own >= 0) return own;
  // A run that went on after an interrupt began at a checkpoint of the run before it.
  const inside = marks.findIndex(({ steps }) => steps.some((step) => isWithin(step, current)));
  if (inside >= 0) return inside;
  const started = marks.findIndex(({ run }) => run !== undefined && isWithin(run, current));
  if (started >= 0) return started;
  const isPassed = ({ run, steps }: Mark) =>
    run !== undefined && isWithin(current, run)
      ? steps.some((step) => step.index < current.index)
      : (run?.index ?? Infinity) < current.index;
  return Math.max(0, marks.findLastIndex(isPassed));
}

function isWithin(step: Step | null, outer: Step): boolean {
  return step !== null && (step === outer || isWithin(step.parent, outer));
}

/** The state at the parent checkpoint. The API leaves out what a list has kept. */
export function stateBefore(state: Fields, changes: NonNullable<CheckpointState["changes"]>): Fields {
  const before = new Map(Object.entries(state));
  for (const { channel, change, kept, before: rest } of changes) {
    const now = state[channel];
    if (change === "added") before.delete(channel);
    else before.set(channel, Array.isArray(now) && Array.isArray(rest) ? [...now.slice(0, kept), ...rest] : rest);
  }
  return Object.fromEntries(before);
}
