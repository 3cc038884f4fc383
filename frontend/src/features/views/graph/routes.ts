import type { Point } from "@dagrejs/dagre";

/** How far a node's edge to itself reaches out on its right. */
export const LOOP = 22;
/** How far from a stack its two trunks run. */
export const TRUNK = 40;
const CORNER = 8;

export interface Box {
  left: number;
  top: number;
  width: number;
  height: number;
}

export interface Route {
  path: string;
  label: Point;
}

/** Where an edge meets a node: on its top or bottom, spread out by where the edge is heading. */
export function portOf({ left, top, width, height }: Box, toward: Point = { x: left, y: top }): Point {
  const aside = toward.x - (left + width / 2);
  const reach = width / 2 - 10;
  return { x: left + width / 2 + reach * Math.tanh(aside / reach), y: toward.y > top ? top + height : top };
}

/** It leaves and meets nodes squarely, and never swings wider than its points. */
export function curveThrough(points: Point[]): string {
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

export function loopOn({ left, top, width, height }: Box): Route {
  const [x, y] = [left + width, top + height / 2];
  const out = x + LOOP * 1.3;
  return { path: `M${x},${y + 14} C${out},${y + 22} ${out},${y - 16} ${x},${y - 14}`, label: { x: x + LOOP, y } };
}

/** Edges reach a stack's nodes by a trunk on its left, and go back to the hub by one on its right. */
export function alongTrunk(hub: Box, stackTop: number, node: Box, isOutward: boolean): Route {
  const side = isOutward ? -1 : 1;
  const [edge, y] = [node.left + (isOutward ? 0 : node.width), node.top + node.height / 2];
  const top = { x: edge + side * TRUNK, y: stackTop };
  const port = portOf(hub, { ...top, x: top.x - (side * node.width) / 3 });
  const [above, beside] = [`${top.x},${y - CORNER}`, `${top.x - side * CORNER},${y}`];
  const path = isOutward
    ? `${curveThrough([port, top])} L${above} Q${top.x},${y} ${beside} H${edge}`
    : `M${edge},${y} L${beside} Q${top.x},${y} ${above} L${curveThrough([top, port]).slice(1)}`;
  return { path, label: { x: edge + (side * TRUNK) / 2, y: y - 11 } };
}
