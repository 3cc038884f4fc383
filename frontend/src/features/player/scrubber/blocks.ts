import type { Kind } from "../../../api/types";
import { hasFailed } from "../../replay/outline";
import type { Bar, Stretch } from "../track";
import { onScreen } from "./zoom";

/** What is painted, in whole pixels: a step, or several that share a pixel. */
export interface Block {
  x: number;
  width: number;
  lane: number;
  kind: Kind;
  failed: boolean;
}

/** A pixel takes the kind that fills most of it, and shows as failed if any of its steps did. */
export function blocksOf(bars: Bar[], visible: Stretch, pixels: number): Block[] {
  const blocks: Block[] = [];
  const latest: { block: Block; shares: Map<Kind, number> }[] = [];
  for (const { step, lane, from, to } of bars) {
    if (to <= visible.from || from >= visible.to) continue;
    const left = Math.max(0, onScreen(visible, from)) * pixels;
    const right = Math.min(1, onScreen(visible, to)) * pixels;
    const x = Math.floor(left);
    const width = Math.max(1, Math.floor(right) - x);
    const { kind } = step.event;
    let cell = latest[lane];
    if (cell?.block.x !== x || cell.block.width > 1 || width > 1) {
      cell = { block: { x, width, lane, kind, failed: false }, shares: new Map() };
      latest[lane] = cell;
      blocks.push(cell.block);
    }
    const share = (cell.shares.get(kind) ?? 0) + right - left;
    cell.shares.set(kind, share);
    if (share > (cell.shares.get(cell.block.kind) ?? 0)) cell.block.kind = kind;
    cell.block.failed ||= hasFailed(step);
  }
  // Last, so that nothing is painted over them.
  return blocks.sort((a, b) => Number(a.failed) - Number(b.failed));
}
