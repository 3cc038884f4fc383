import { useChartGroup } from "./ChartGroup";
import styles from "./charts.module.css";
import { Line } from "./Line";
import { Plot } from "./Plot";
import { linearScale, logScale, type Values } from "./scales";
import { boxPath, columnsOf, type Extent, nearest, stack } from "./shapes";
import type { Stretch } from "./timeAxis";
import type { Spot } from "./useCursor";

export interface Series {
  name: string;
  colour: string;
  values: Values;
}

export interface Unit {
  format: (value: number | null) => string;
  tick: (value: number) => string;
  /** The least that an axis tells apart. */
  least: number;
}

export interface SeriesChartProps {
  label: string;
  /** Bars are stacked. */
  shape: "lines" | "log lines" | "bars";
  unit: Unit;
  series: Series[];
  /** Of the period before: dashed lines, whatever the shape. */
  earlier?: Series[];
  /** Whether a selection can be of one series. */
  isByLabel?: boolean;
  emphasised?: number | undefined;
  onSelect: (stretch: Stretch, series: number | undefined) => void;
}

const NEAR = 0.08;
const BAR_GAP = 0.2;

export function SeriesChart(props: SeriesChartProps) {
  const { label, shape, unit, series, earlier = [], isByLabel, emphasised, onSelect } = props;
  const columns = columnsOf(useChartGroup().axis);
  const stacks = shape === "bars" ? stack(series.map(({ values }) => values)) : undefined;
  const heights = stacks?.flat().map(([, top]) => top) ?? series.flatMap(({ values }) => values);
  const everything = [...heights, ...earlier.flatMap(({ values }) => values)];
  const scale = (shape === "log lines" ? logScale : linearScale)(everything, unit.least);
  const placed = (value: number | null = null) => (value === null ? null : scale.place(value));
  const bars = stacks?.map((one) => one.map(([bottom, top]): Extent => [scale.place(bottom), scale.place(top)]));

  function laneAt(bucket: number, place: number) {
    const places = series.map(({ values }) => placed(values[bucket]));
    if (!bars) return nearest(places, place, NEAR);
    const found = bars.findIndex((one) => place < (one[bucket]?.[1] ?? 0));
    return found < 0 ? undefined : found;
  }

  function read({ bucket, lane }: Spot) {
    const reading = ({ values, ...look }: Series) => ({ ...look, text: unit.format(values[bucket] ?? null) });
    return [
      ...series.map((one, at) => ({ ...reading(one), isActive: at === lane })),
      ...earlier.map((one) => ({ ...reading(one), isDashed: true })),
    ];
  }

  function draw({ name, colour, values }: Series, at: number, active: number | undefined) {
    const isDimmed = active !== undefined && active !== at;
    const boxes = bars?.[at]?.map((bar, bucket) =>
      values[bucket] ? boxPath(columns[bucket] ?? bar, bar, BAR_GAP) : "",
    );
    if (boxes)
      return <path key={name} className={styles.bars} fill={colour} d={boxes.join("")} data-dimmed={isDimmed} />;
    return <Line key={name} columns={columns} places={values.map(placed)} colour={colour} isDimmed={isDimmed} />;
  }

  return (
    <Plot
      label={label}
      ticks={scale.ticks.map((value) => ({ place: scale.place(value), text: unit.tick(value) }))}
      lanes={isByLabel ? { count: series.length, at: laneAt } : undefined}
      read={read}
      onSelect={(stretch, lane) => onSelect(stretch, lane)}
    >
      {(lane) => (
        <>
          {series.map((one, at) => draw(one, at, lane ?? emphasised)).reverse()}
          {earlier.map(({ name, colour, values }) => (
            <Line
              key={name}
              columns={columns}
              places={values.map(placed)}
              colour={bars ? "var(--text)" : colour}
              isDashed
            />
          ))}
        </>
      )}
    </Plot>
  );
}
