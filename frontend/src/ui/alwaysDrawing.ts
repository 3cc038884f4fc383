import { defaultRangeExtractor, type Range } from "@tanstack/react-virtual";

/** A virtual list's `rangeExtractor` that draws one row however far away it is, as aria-activedescendant needs. */
export function alwaysDrawing(row: number): (range: Range) => number[] {
  return (range) => {
    const near = defaultRangeExtractor(range);
    return row < 0 || near.includes(row) ? near : [...near, row].sort((a, b) => a - b);
  };
}
