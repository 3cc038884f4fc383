import type { Values } from "./scales";
import { placeOf, type TimeAxis } from "./timeAxis";

/** Paths are drawn in a square of this size, which is stretched over the plot. */
const SIZE = 1000;
export const VIEW_BOX = `0 0 ${SIZE} ${SIZE}`;

export type Extent = readonly [low: number, high: number];

const across = (place: number) => (place * SIZE).toFixed(1);
const up = (place: number) => ((1 - place) * SIZE).toFixed(1);

export function columnsOf(axis: TimeAxis): Extent[] {
  return axis.buckets.map(({ from, to }) => [placeOf(axis, from), placeOf(axis, to)]);
}

export function evenColumns(count: number): Extent[] {
  return Array.from({ length: count }, (_, at) => [at / count, (at + 1) / count]);
}

/** A line breaks where a value is unknown. A value between two gaps makes no line, and so becomes a dot. */
export function linePaths(columns: Extent[], places: Values): { line: string; dots: string } {
  const isKnown = (at: number) => (places[at] ?? null) !== null;
  let line = "";
  let dots = "";
  columns.forEach(([left, right], at) => {
    if (!isKnown(at)) return;
    const point = `${across((left + right) / 2)} ${up(places[at] ?? 0)}`;
    if (isKnown(at - 1)) line += `L${point}`;
    else if (isKnown(at + 1)) line += `M${point}`;
    else dots += `M${point}h0.01`;
  });
  return { line, dots };
}

/** `gap` is the share of the width that is left empty. */
export function boxPath([left, right]: Extent, [bottom, top]: Extent, gap = 0): string {
  const inset = ((right - left) * gap) / 2;
  return `M${across(left + inset)} ${up(bottom)}H${across(right - inset)}V${up(top)}H${across(left + inset)}Z`;
}

/** For each series and bucket, where it lies on top of the series before it. */
export function stack(series: Values[]): Extent[][] {
  const heights: number[] = [];
  return series.map((values) =>
    values.map((value, at) => {
      const bottom = heights[at] ?? 0;
      heights[at] = bottom + (value ?? 0);
      return [bottom, heights[at]];
    }),
  );
}

export function nearest(places: Values, place: number, within: number): number | undefined {
  const distances = places.map((one) => (one === null ? Infinity : Math.abs(one - place)));
  const least = Math.min(...distances);
  return least <= within ? distances.indexOf(least) : undefined;
}
