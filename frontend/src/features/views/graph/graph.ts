import type { Kind } from "../../../api/types";
import { hasFailed, type Row, type Step } from "../../replay/outline";
import type { Operation } from "./operations";
import { type Sequence, sequenceOf } from "./sequence";

export interface GraphNode extends Operation {
  /** In replay order. */
  steps: Step[];
  errors: number;
  cost: number | null;
  /** Whether any of its steps ran beside another. */
  isParallel: boolean;
}

export interface GraphEdge {
  from: GraphNode;
  to: GraphNode;
  /** The steps that were reached along it. */
  steps: Set<Step>;
  firstIndex: number;
}

export interface Graph {
  /** In the order in which they first ran. */
  nodes: GraphNode[];
  edges: GraphEdge[];
  nodeOf: Map<Step, GraphNode>;
}

export function buildGraph(steps: Step[], operations: Map<Step, Operation>, hiddenKinds: ReadonlySet<Kind>): Graph {
  const nodes = new Map<Operation, GraphNode>();
  const nodeOf = new Map<Step, GraphNode>();
  for (const step of steps) {
    const operation = operations.get(step);
    if (!operation || hiddenKinds.has(step.event.kind)) continue;
    const node = nodes.get(operation) ?? { ...operation, steps: [], errors: 0, cost: null, isParallel: false };
    node.steps.push(step);
    if (hasFailed(step)) node.errors += 1;
    for (const { cost_counts, cost_usd } of [step.event, ...step.duplicates]) {
      if (cost_counts && cost_usd !== null) node.cost = (node.cost ?? 0) + cost_usd;
    }
    nodes.set(operation, node);
    nodeOf.set(step, node);
  }
  return { nodes: [...nodes.values()], edges: connect(steps, nodeOf), nodeOf };
}

/** Finds the edges, and marks the parallel nodes. Two passes and no recursion, since a chain of steps can be deeper than the call stack. */
function connect(steps: Step[], nodeOf: Map<Step, GraphNode>): GraphEdge[] {
  /** The nodes at which a step's work ends. A step that holds no node has no entry. */
  const exits = new Map<Row, GraphNode[]>();
  const sequences = new Map<Row, Sequence>();
  const exitsOf = (some: Step[]) => [...new Set(some.flatMap((step) => exits.get(step) ?? []))];

  for (const row of [...steps.toReversed(), ...new Set(steps.map(({ turn }) => turn))]) {
    const inner = row.children.filter((child) => exits.has(child));
    const own = row.type === "step" && nodeOf.get(row);
    if (inner.length > 0) {
      const sequence = sequenceOf(inner);
      sequences.set(row, sequence);
      exits.set(row, exitsOf(sequence.last));
    } else if (own) exits.set(row, [own]);
  }

  /** What leads to the first of a step's children. */
  const entries = new Map<Step | null, GraphNode[]>();
  const parallelPlumbing = new Set<Step | null>();
  const edges = new Map<GraphNode, Map<GraphNode, GraphEdge>>();
  for (const step of steps) {
    const sequence = sequences.get(step.parent ?? step.turn);
    const before = sequence?.before.get(step) ?? [];
    const sources = before.length > 0 ? exitsOf(before) : (entries.get(step.parent) ?? []);
    const to = nodeOf.get(step);
    entries.set(step, to ? [to] : sources);
    const isParallel = sequence?.parallel.has(step) || parallelPlumbing.has(step.parent);
    if (isParallel && !to) parallelPlumbing.add(step);
    if (!to) continue;
    if (isParallel) to.isParallel = true;
    const arriving = edges.get(to) ?? new Map<GraphNode, GraphEdge>();
    edges.set(to, arriving);
    for (const from of sources) {
      const edge = arriving.get(from) ?? { from, to, steps: new Set(), firstIndex: step.index };
      arriving.set(from, edge);
      edge.steps.add(step);
    }
  }
  return [...edges.values()].flatMap((arriving) => [...arriving.values()]).sort((a, b) => a.firstIndex - b.firstIndex);
}

/** The step whose node is lit: the current one or, where that has no node, the nearest in its turn that has. */
export function nearestShown(current: Step, steps: Step[], { nodeOf }: Graph): Step | undefined {
  // What a stage holds comes after it. Anything else is best placed by what came before.
  for (const direction of current.children.length > 0 ? [1, -1] : [-1, 1]) {
    for (let step: Step | undefined = current; step?.turn === current.turn; step = steps[step.index + direction]) {
      if (nodeOf.has(step)) return step;
    }
  }
}

/** The node's first step after the playhead, going round to the start. */
export function nextStepOf({ steps }: GraphNode, current: Step | undefined): Step | undefined {
  return steps.find(({ index }) => index > (current?.index ?? -1)) ?? steps[0];
}
