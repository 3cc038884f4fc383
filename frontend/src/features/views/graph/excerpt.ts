import type { Step } from "../../replay/outline";
import type { Graph, GraphEdge, GraphNode } from "./graph";

/** More can be neither read nor laid out in good time. */
export const MOST_NODES = 60;
export const MOST_EDGES = 120;
/** The nodes that ran most often stay on screen, since the rest hang on them. */
const BUSIEST = 15;
const PAGE = MOST_NODES - BUSIEST;

export interface Excerpt {
  nodes: GraphNode[];
  edges: GraphEdge[];
}

function busiestOf(nodes: GraphNode[]): Set<GraphNode> {
  const repeated = nodes.filter(({ steps }) => steps.length > 1);
  return new Set(repeated.sort((a, b) => b.steps.length - a.steps.length).slice(0, BUSIEST));
}

/** Which part of a graph that is too large to show at a step. A busiest node is in every part, so it turns no page. */
export function pagerOf({ nodes, nodeOf }: Graph): (step: Step | undefined) => number {
  if (nodes.length <= MOST_NODES) return () => 0;
  const busiest = busiestOf(nodes);
  const places = new Map(nodes.map((node, at) => [node, at]));
  const pages = new Map<Step | undefined, number>();
  let page = 0;
  for (const [step, node] of nodeOf) {
    if (!busiest.has(node)) page = Math.floor((places.get(node) ?? 0) / PAGE);
    pages.set(step, page);
  }
  return (step) => pages.get(step) ?? 0;
}

export function excerptOf(graph: Graph, page: number): Excerpt {
  let { nodes } = graph;
  if (nodes.length > MOST_NODES) {
    const busiest = busiestOf(nodes);
    const shownPage = Math.min(page, Math.floor((nodes.length - 1) / PAGE));
    nodes = nodes.filter((node, at) => busiest.has(node) || Math.floor(at / PAGE) === shownPage);
  }
  const shown = new Set(nodes);
  const between = graph.edges.filter(({ from, to }) => shown.has(from) && shown.has(to));
  // The edge that first led to a node goes last of all, so that no node is left adrift.
  const weight = ({ to, firstIndex, steps }: GraphEdge) =>
    firstIndex === to.steps[0]?.index ? Number.MAX_SAFE_INTEGER : steps.size;
  const kept = new Set(between.toSorted((a, b) => weight(b) - weight(a)).slice(0, MOST_EDGES));
  return { nodes, edges: between.filter((edge) => kept.has(edge)) };
}
