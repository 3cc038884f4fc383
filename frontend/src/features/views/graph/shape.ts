import type { Excerpt } from "./excerpt";

/** Side by side, more would not fit a narrow pane. */
const MOST_ABREAST = 2;

/** All that a layout depends on. Counts are left out, so that a running conversation's graph stands still. */
export interface Shape {
  /** For each node, the place of the sub-agent whose group it is in. */
  groups: (number | null)[];
  edges: [from: number, to: number][];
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

/** For each hub, the nodes that are linked to it alone, such as a model's tools, where they are many enough to stack. */
export function stacksOf({ groups, edges }: Shape): Map<number, number[]> {
  const spokes = new Map<number, number[]>();
  groups.forEach((group, node) => {
    const own = edges.filter((ends) => ends.includes(node));
    const [hub, target] = own[0] ?? [];
    if (hub === undefined || hub === node || target !== node || groups[hub] !== group) return;
    if (own.every((ends) => ends.includes(hub))) spokes.set(hub, [...(spokes.get(hub) ?? []), node]);
  });
  return new Map([...spokes].filter(([, { length }]) => length > MOST_ABREAST));
}
