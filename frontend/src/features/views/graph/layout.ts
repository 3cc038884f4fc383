import { Graph as Dagre, layout, type Point } from "@dagrejs/dagre";
import { alongTrunk, type Box, curveThrough, LOOP, loopOn, portOf, type Route, TRUNK } from "./routes";
import { type Shape, stacksOf } from "./shape";

const NODE = { width: 176, height: 44 };
const LABEL = { width: 26, height: 12, labelpos: "c" } as const;
const SPACING = { nodesep: 16, edgesep: 14, marginx: 16, marginy: 16 };
const STACK_GAP = 8;
const STACK_PITCH = NODE.height + STACK_GAP;

export interface Layout {
  width: number;
  height: number;
  nodes: Box[];
  edges: Route[];
  groups: Box[];
}

export function layOut(shape: Shape): Layout {
  if (shape.groups.length === 0) return { width: 0, height: 0, nodes: [], edges: [], groups: [] };
  try {
    return layOutWithDagre(shape);
  } catch {
    // dagre fails on some tangles of groups. Sub-agents are then still linked by their edges.
    return layOutWithDagre({ ...shape, groups: shape.groups.map(() => null) });
  }
}

/** To dagre, a stack is one tall node. */
function layOutWithDagre(shape: Shape): Layout {
  const { groups, edges } = shape;
  const stacks = stacksOf(shape);
  const hubOf = new Map([...stacks].flatMap(([hub, spokes]) => spokes.map((spoke) => [spoke, hub])));
  const idOf = (node: number) => (hubOf.has(node) ? `stack ${hubOf.get(node)}` : `node ${node}`);
  const stackOf = (node: number) => stacks.get(hubOf.get(node) ?? -1);
  const groupIds = [...new Set(groups)].filter((group) => group !== null).map((group) => `group ${group}`);
  const loops = new Set(edges.filter(([from, to]) => from === to).map(([from]) => from));

  const dagre = new Dagre({ compound: groupIds.length > 0 });
  dagre.setGraph({ ...SPACING, ranksep: groupIds.length > 0 ? 26 : 32 });
  for (const node of groups.keys()) {
    const stack = stackOf(node);
    const aside = stack ? TRUNK + STACK_GAP : loops.has(node) ? 1.5 * LOOP : 0;
    dagre.setNode(idOf(node), {
      width: NODE.width + 2 * aside,
      height: (stack?.length ?? 1) * STACK_PITCH - STACK_GAP,
    });
  }
  for (const id of groupIds) dagre.setNode(id, { width: 0, height: 0 });
  for (const [node, group] of groups.entries()) if (group !== null) dagre.setParent(idOf(node), `group ${group}`);
  for (const [from, to] of edges)
    if (from !== to && !hubOf.has(from)) dagre.setEdge(idOf(from), idOf(to), { ...LABEL });
  layout(dagre);

  function outlineOf(id: string): Box {
    const { x, y, width, height } = dagre.node(id);
    return { left: x - width / 2, top: y - height / 2, width, height };
  }

  function boxOf(node: number): Box {
    const { left, top, width } = outlineOf(idOf(node));
    const place = stackOf(node)?.indexOf(node) ?? 0;
    return { left: left + (width - NODE.width) / 2, top: top + place * STACK_PITCH, ...NODE };
  }

  function route([from, to]: [number, number]): Route {
    const [source, target] = [boxOf(from), boxOf(to)];
    if (from === to) return loopOn(source);
    if (hubOf.has(to)) return alongTrunk(source, outlineOf(idOf(to)).top, target, true);
    if (hubOf.has(from)) return alongTrunk(target, outlineOf(idOf(from)).top, source, false);
    const { points, x, y } = dagre.edge(idOf(from), idOf(to));
    const via: Point[] = points.slice(1, -1);
    return { path: curveThrough([portOf(source, via[0]), ...via, portOf(target, via.at(-1))]), label: { x, y } };
  }

  const { width, height } = dagre.graph();
  return {
    width,
    height,
    nodes: [...groups.keys()].map(boxOf),
    edges: edges.map(route),
    groups: groupIds.map(outlineOf),
  };
}
