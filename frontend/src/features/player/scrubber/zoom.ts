import type { Stretch } from "../track";

export const WHOLE: Stretch = { from: 0, to: 1 };

/** Zooming stops when about so many steps fill the scrubber. */
const FEWEST_STEPS = 4;

function within(from: number, length: number): Stretch {
  const start = Math.max(0, Math.min(from, 1 - length));
  return length >= 1 ? WHOLE : { from: start, to: start + length };
}

/** `anchor` stays where it is on screen. */
export function zoomed({ from, to }: Stretch, factor: number, anchor: number, stepCount: number): Stretch {
  const length = Math.max((to - from) / factor, Math.min(0.25, FEWEST_STEPS / stepCount));
  return within(anchor - ((anchor - from) / (to - from)) * length, length);
}

export function panned({ from, to }: Stretch, screens: number): Stretch {
  return within(from + screens * (to - from), to - from);
}

export function showing(visible: Stretch, position: number): Stretch {
  const length = visible.to - visible.from;
  return position >= visible.from && position < visible.to ? visible : within(position - length / 4, length);
}

/** Where a position on the track is, as a share of the scrubber's width. */
export function onScreen({ from, to }: Stretch, position: number): number {
  return (position - from) / (to - from);
}
