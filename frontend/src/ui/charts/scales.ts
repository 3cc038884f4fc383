/** Places are shares of the plot, from 0 at its left or bottom edge to 1, so nothing here needs its size. */
export interface Scale {
  place: (value: number) => number;
  ticks: number[];
}

export type Values = (number | null)[];

const MOST_INTERVALS = 4;

export function known(values: Values): number[] {
  return values.filter((value) => value !== null);
}

/** From zero to a round number. `leastStep` keeps counts whole, and gives a chart of zeros a height. */
export function linearScale(values: Values, leastStep: number): Scale {
  const most = Math.max(...known(values), leastStep);
  const least = Math.max(most / MOST_INTERVALS, leastStep);
  const power = 10 ** Math.floor(Math.log10(least));
  const step = power * ([1, 2, 5].find((times) => times * power >= least) ?? 10);
  const intervals = Math.ceil(most / step - 1e-9);
  return {
    place: (value) => value / (step * intervals),
    ticks: Array.from({ length: intervals + 1 }, (_, at) => Number((at * step).toPrecision(12))),
  };
}

/** Between powers of ten. Whatever is under `floor` lies on the bottom edge. */
export function logScale(values: Values, floor: number): Scale {
  const powers = known(values).map((value) => Math.log10(Math.max(value, floor)));
  const low = Math.floor(powers.length > 0 ? Math.min(...powers) : Math.log10(floor));
  const high = Math.max(Math.max(...powers) + 0.05, low + 1);
  return {
    place: (value) => (Math.log10(Math.max(value, floor)) - low) / (high - low),
    ticks: Array.from({ length: Math.floor(high) - low + 1 }, (_, at) => 10 ** (low + at)),
  };
}

/** From 1 to `shades`, by the logarithm, so that a few events beside thousands can still be seen. None has 0. */
export function shadeOf(count: number, most: number, shades: number): number {
  if (count <= 0) return 0;
  return 1 + Math.round((Math.log(count) / Math.log(Math.max(most, 4))) * (shades - 1));
}

export function clamp(value: number, least: number, most: number): number {
  return Math.max(least, Math.min(value, most));
}
