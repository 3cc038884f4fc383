import { useMemo } from "react";
import { formatCount } from "../format";
import { useChartGroup } from "./ChartGroup";
import styles from "./charts.module.css";
import { busiestCell, heatPaths, heatTicks, placeAmong, SHADES } from "./heat";
import { Plot } from "./Plot";
import type { Unit } from "./SeriesChart";
import { columnsOf, type Extent } from "./shapes";
import type { Stretch } from "./timeAxis";
import type { Spot } from "./useCursor";

const MOST_TICKS = 6;

interface Props {
  label: string;
  unit: Unit;
  /** Row n is from edge n up to edge n + 1. */
  edges: number[];
  counts: number[][];
  selected: Extent | undefined;
  onSelect: (stretch: Stretch, values: Extent | undefined) => void;
}

const SHADE_COLOURS = Array.from(
  { length: SHADES },
  (_, at) => `color-mix(in oklch, var(--heat-most) ${Math.round((at / (SHADES - 1)) * 100)}%, var(--heat-least))`,
);

export function HeatMap({ label, unit, edges, counts, selected, onSelect }: Props) {
  const { axis } = useChartGroup();
  const paths = useMemo(() => heatPaths(columnsOf(axis), counts), [axis, counts]);
  const rows = edges.length - 1;
  const placed = (values: Extent | undefined): Extent | undefined =>
    values && [placeAmong(edges, values[0]), placeAmong(edges, values[1])];

  function valuesAcross(one: number | undefined, other: number | undefined): Extent | undefined {
    const chosen = [one, other].filter((row) => row !== undefined);
    return chosen.length > 0 ? [edges[Math.min(...chosen)] ?? 0, edges[Math.max(...chosen) + 1] ?? 0] : undefined;
  }

  function read({ bucket, lane }: Spot) {
    const column = counts[bucket] ?? [];
    const all = { name: "Any duration", text: formatCount(column.reduce((sum, count) => sum + count, 0)) };
    const name = valuesAcross(lane, lane)?.map(unit.format).join(" – ");
    return name ? [{ name, text: formatCount(column[lane ?? 0] ?? 0) }, all] : [all];
  }

  return (
    <Plot
      label={label}
      ticks={heatTicks(edges, MOST_TICKS).map((tick) => ({ place: placeAmong(edges, tick), text: unit.tick(tick) }))}
      lanes={{ count: rows, at: (_, place) => Math.min(Math.floor(place * rows), rows - 1) }}
      rows={{ between: (one, other) => placed(valuesAcross(one.lane, other.lane)), selected: placed(selected) }}
      read={read}
      onSelect={(stretch, one, other) => onSelect(stretch, valuesAcross(one, other))}
    >
      {() =>
        SHADE_COLOURS.map((fill, at) => <path key={fill} d={paths[at]} style={{ fill }} shapeRendering="crispEdges" />)
      }
    </Plot>
  );
}

export function HeatKey({ counts }: { counts: number[][] }) {
  return (
    <span className={styles.heatKey} title="Colour shows the count, on a logarithmic scale">
      1
      <span>
        {SHADE_COLOURS.map((background) => (
          <i key={background} style={{ background }} />
        ))}
      </span>
      {formatCount(Math.max(busiestCell(counts), 4))}
    </span>
  );
}
