import { type PointerEvent, useMemo, useRef, useState } from "react";
import { type Bar, barAt, type Stretch, type Track } from "../track";
import type { Player } from "../usePlayer";
import { ROWS } from "./paint";

/** A hand that clicks also moves a little. */
const LEAST_DRAG_PIXELS = 3;

export interface Hover {
  bar: Bar;
  /** As a share of the scrubber's width. */
  at: number;
  pauseMs: number | undefined;
}

/** A click or a drag seeks. With Shift, or along the turns' names, a drag selects a range. */
export function useScrubbing({ hiddenKinds, goTo, restrict }: Player, track: Track, visible: Stretch) {
  const bars = useMemo(() => track.bars.filter(({ step }) => !hiddenKinds.has(step.event.kind)), [track, hiddenKinds]);
  const [hover, setHover] = useState<Hover | null>(null);
  const press = useRef<{ x: number; anchor: Bar | null; isDrag: boolean } | null>(null);

  function locate({ currentTarget, clientX, clientY }: PointerEvent) {
    const { left, top, width } = currentTarget.getBoundingClientRect();
    const at = Math.max(0, Math.min((clientX - left) / width, 1));
    const position = visible.from + at * (visible.to - visible.from);
    const depth = (clientY - top - ROWS.lanesFrom) / (ROWS.lanesTo - ROWS.lanesFrom);
    // A drag goes through the steps in order, whichever lane the pointer strays into.
    const bar = barAt(bars, position, press.current?.isDrag ? undefined : Math.floor(depth * track.lanes));
    const pauseMs = track.pauses.find(({ from, to }) => from <= position && position < to)?.ms;
    return bar && { bar, at, pauseMs, isOnNames: clientY - top < ROWS.marks - 5 };
  }

  function onPointerDown(event: PointerEvent) {
    const found = locate(event);
    if (!found || event.button !== 0) return;
    event.currentTarget.setPointerCapture(event.pointerId);
    const isSelecting = event.shiftKey || found.isOnNames;
    press.current = { x: event.clientX, anchor: isSelecting ? found.bar : null, isDrag: false };
    goTo(found.bar.step);
  }

  function onPointerMove(event: PointerEvent) {
    const held = press.current;
    if (held) held.isDrag ||= Math.abs(event.clientX - held.x) >= LEAST_DRAG_PIXELS;
    const found = locate(event);
    setHover(found ?? null);
    if (!found || !held?.isDrag) return;
    if (!held.anchor) return void goTo(found.bar.step, true);
    const [from, to] = [held.anchor, found.bar].sort((a, b) => a.from - b.from);
    restrict({ from: from?.step.id, to: to?.step.id });
  }

  function onLostPointerCapture() {
    press.current = null;
  }

  return {
    hover,
    handlers: { onPointerDown, onPointerMove, onLostPointerCapture, onPointerLeave: () => setHover(null) },
  };
}
