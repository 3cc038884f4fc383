import styles from "./charts.module.css";
import type { Values } from "./scales";
import { type Extent, linePaths } from "./shapes";

interface Props {
  columns: Extent[];
  places: Values;
  colour: string;
  isDashed?: boolean | undefined;
  isDimmed?: boolean;
}

export function Line({ columns, places, colour, isDashed, isDimmed }: Props) {
  const { line, dots } = linePaths(columns, places);
  return (
    <g className={styles.line} style={{ color: colour }} data-dashed={isDashed} data-dimmed={isDimmed}>
      <path d={line} />
      <path d={dots} className={styles.dots} />
    </g>
  );
}
