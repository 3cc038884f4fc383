import { clamp, shadeOf } from "./scales";
import { boxPath, type Extent } from "./shapes";

export const SHADES = 7;

/** One path for each shade, the faintest first. `counts` are by bucket, then by row. */
export function heatPaths(columns: Extent[], counts: number[][]): string[] {
  const most = busiestCell(counts);
  const paths: string[] = Array(SHADES).fill("");
  columns.forEach((column, bucket) => {
    counts[bucket]?.forEach((count, row, { length }) => {
      if (count > 0) paths[shadeOf(count, most, SHADES) - 1] += boxPath(column, [row / length, (row + 1) / length]);
    });
  });
  return paths;
}

export function busiestCell(counts: number[][]): number {
  return Math.max(0, ...counts.map((column) => Math.max(0, ...column)));
}

/** How far up a value lies. The rows are equally high, and logarithmic within, but for the first, which starts at 0. */
export function placeAmong(edges: number[], value: number): number {
  const row = edges.findLastIndex((edge) => edge <= value);
  const [low = 0, high = Infinity] = [edges[row], edges[row + 1]];
  const within = high === Infinity ? 0 : low > 0 ? Math.log(value / low) / Math.log(high / low) : value / high;
  return clamp((row + within) / (edges.length - 1), 0, 1);
}

/** Round values above the first row, from the finest set that leaves room to read them. */
export function heatTicks(edges: number[], most: number): number[] {
  const [low = 1, high = 1] = [edges[1], edges.at(-1)];
  const powers = Array.from({ length: 16 }, (_, at) => 10 ** (at - 4));
  const choices = [[1, 1.5, 2, 3, 5, 7], [1, 2, 5], [1, 3], [1]].map((multiples) =>
    powers.flatMap((power) => multiples.map((times) => times * power)).filter((tick) => tick >= low && tick <= high),
  );
  const ticks = choices.find(({ length }) => length <= most) ?? choices.at(-1) ?? [];
  return ticks.length > 0 ? ticks : [Number(high.toPrecision(3))];
}
