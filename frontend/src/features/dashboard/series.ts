import type { Line } from "../../api/metrics";
import type { Series } from "../../ui/charts/SeriesChart";
import type { Measure } from "./measures";

export interface Measured {
  name: string;
  colour: string;
  measure: Measure;
}

/** Red is left to errors, and amber to departures. */
export const COLOURS = {
  blue: "light-dark(#4353e0, #8f9dff)",
  teal: "light-dark(#0d9488, #45cfc0)",
  pink: "light-dark(#cf3f9b, #f394d2)",
  orange: "light-dark(#d96d0b, #f7a55a)",
  sky: "light-dark(#1c9be0, #6cc8f7)",
  green: "light-dark(#5a9a16, #9bd068)",
  violet: "light-dark(#9b4fe8, #c79bff)",
  slate: "light-dark(#64748b, #a3adc2)",
  brown: "light-dark(#8c5a33, #c29a78)",
  olive: "light-dark(#a39000, #dcd060)",
  navy: "light-dark(#1e3a70, #5b7fc7)",
  plum: "light-dark(#7a2356, #b5628f)",
};

export const PERCENTILES: [Measured, Measured, Measured] = [
  { name: "p50", colour: COLOURS.teal, measure: (one) => one.p50_ms },
  { name: "p95", colour: COLOURS.blue, measure: (one) => one.p95_ms },
  { name: "p99", colour: COLOURS.pink, measure: (one) => one.p99_ms },
];

/** The dashed ones too, where the period before was asked for. */
export function seriesOf({ buckets, previous_buckets: before }: Line, measured: Measured[]) {
  const series: Series[] = measured.map(({ measure, ...look }) => ({ ...look, values: buckets.map(measure) }));
  const earlier: Series[] = measured.flatMap(({ name, colour, measure }) =>
    before ? [{ name: `${name}, period before`, colour, values: before.map(measure) }] : [],
  );
  return { series, earlier };
}

/** In the order of their labels, so that colours stay put when a refresh changes which is busiest. */
export function coloured(lines: Line[]): (Line & { colour: string })[] {
  const colours = Object.values(COLOURS);
  return lines
    .toSorted((one, other) => (one.label ?? "").localeCompare(other.label ?? ""))
    .map((line, at) => ({ ...line, colour: colours[at % colours.length] ?? COLOURS.slate }));
}
