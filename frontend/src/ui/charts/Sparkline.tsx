import styles from "./charts.module.css";
import { Line } from "./Line";
import { known, type Values } from "./scales";
import { evenColumns, VIEW_BOX } from "./shapes";

/** From zero to its own highest value. */
export function Sparkline({ values, colour }: { values: Values; colour: string }) {
  const most = Math.max(...known(values), 0) || 1;
  const places = values.map((value) => (value === null ? null : value / most));
  return (
    <svg className={styles.sparkline} viewBox={VIEW_BOX} preserveAspectRatio="none" aria-hidden="true">
      <Line columns={evenColumns(values.length)} places={places} colour={colour} />
    </svg>
  );
}
