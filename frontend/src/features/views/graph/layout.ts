import { Graph as Dagre, layout, type Point } from "@dagrejs/dagre";
import type { Excerpt } from "./excerpt";

export const NODE = { width: 176, height: 44 };
const LABEL = { width: 26, height: 12, labelpos: "c" } as const;
const MARGIN = 16;
/** How far a node's edge to itself reaches out on its right. */
const LOOP = 22;

/** All that a layout depends on. Counts are left out, so that a running conversation's graph stands still. */
export interface Shape {
  /** For each node, the place of the sub-agent whose group it is in. */
  groups: (number | null)[];
  edges: [from: number, to: number][];
}

export interface Box {
  left: number;
  top: number;
  width: number;
  height: number;
}

export interface Layout {
  width: number;
  height: number;
  nodes: Box[];
  edges: { path: string; label: Point }[];
  groups: Box[];
}

export function shapeOf({ nodes, edges }: Excerpt): Shape {
  const places = new Map(nodes.map(({ key }, at) => [key, at]));
  const working = new Set(nodes.filter(({ isAgent }) => !isAgent).map(({ owner }) => owner?.key));
  const groups = nodes.map((node) => {
    const agent = node.isAgent ? node : node.owner;
    // A box round the only agent that does anything would say nothing.
    const isGrouped = agent?.owner && working.has(agent.key) && working.size > 1;
    return isGrouped ? (places.get(agent.key) ?? null) : null;
  });
  return { groups, edges: edges.map(({ from, to }) => [places.get(from.key) ?? 0, places.get(to.key) ?? 0]) };
}

export function layOut(shape: Shape): Layout {
  try {
    return layOutWithDagre(shape);
  } catch {
    // dagre fails on some tangles of groups. Sub-agents are then still linked by their edges.
    return layOutWithDagre({ ...shape, groups: shape.groups.map(() => null) });
  }
}

function layOutWithDagre({ groups, edges }: Shape): Layout {
  const groupIds = [...new Set(groups)].filter((group) => group !== null).map((group) => `group ${group}`);
  const loops = new Set(edges.filter(([from, to]) => from === to).map(([from]) => from));
  const dagre = new Dagre({ compound: groupIds.length > 0 });
  dagre.setGraph({
    nodesep: 16,
    edgesep: 14,
    ranksep: groupIds.length > 0 ? 26 : 32,
    marginx: MARGIN,
    marginy: MARGIN,
  });
  groups.forEach((_, at) => {
    dagre.setNode(`node ${at}`, { ...NODE, width: NODE.width + (loops.has(at) ? 3 * LOOP : 0) });
  });
  for (const id of groupIds) dagre.setNode(id, { width: 0, height: 0 });
  groups.forEach((group, at) => {
    if (group !== null) dagre.setParent(`node ${at}`, `group ${group}`);
  });
  for (const [from, to] of edges) if (from !== to) dagre.setEdge(`node ${from}`, `node ${to}`, { ...LABEL });
  layout(dagre);

  function boxOf(id: string, size?: typeof NODE): Box {
    const { x, y, ...laid } = dagre.node(id);
    const { width, height } = size ?? laid;
    return { left: x - width / 2, top: y - height / 2, width, height };
  }

  function route([from, to]: [number, number]) {
    const [source, target] = [boxOf(`node ${from}`, NODE), boxOf(`node ${to}`, NODE)];
    if (from === to) return loopOn(source);
    const { points, x, y } = dagre.edge(`node ${from}`, `node ${to}`);
    const via: Point[] = points.slice(1, -1);
    return { path: curveThrough([portOf(source, via[0]), ...via, portOf(target, via.at(-1))]), label: { x, y } };
  }

  const { width, height } = dagre.graph();
  return {
    width: groups.length > 0 ? width : 0,
    height: groups.length > 0 ? height : 0,
    nodes: groups.map((_, at) => boxOf(`node ${at}`, NODE)),
    edges: edges.map(route),
    groups: groupIds.map((id) => boxOf(id)),
  };
}

/** Where an edge meets a node: on its top or bottom, spread out by where the edge is heading. */
function portOf({ left, top, width, height }: Box, toward: Point = { x: left, y: top }): Point {
  const aside = toward.x - (left + width / 2);
  const reach = width / 2 - 10;
  return { x: left + width / 2 + reach * Math.tanh(aside / reach), y: toward.y > top ? top + height : top };
}

/** It leaves and meets nodes squarely, and never swings wider than its points. */
function curveThrough(points: Point[]): string {
  const slopes = points.map(({ x }, at) => {
    const [before, after] = [points[at - 1], points[at + 1]];
    if (!before || !after || (x - before.x) * (after.x - x) <= 0) return 0;
    return Math.sign(x - before.x) * Math.min(Math.abs(x - before.x), Math.abs(after.x - x)) * 0.6;
  });
  return points
    .map(({ x, y }, at) => {
      const last = points[at - 1];
      if (!last) return `M${x},${y}`;
      const [leaving = 0, arriving = 0] = [slopes[at - 1], slopes[at]];
      const rise = (y - last.y) * 0.6;
      const from = `${last.x + leaving},${last.y + (leaving ? rise / 2 : rise)}`;
      return `C${from} ${x - arriving},${y - (arriving ? rise / 2 : rise)} ${x},${y}`;
    })
    .join(" ");
}

function loopOn({ left, top, width, height }: Box) {
  const [x, y] = [left + width, top + height / 2];
  const out = x + LOOP * 1.3;
  return { path: `M${x},${y + 14} C${out},${y + 22} ${out},${y - 16} ${x},${y - 14}`, label: { x: x + LOOP, y } };
}
