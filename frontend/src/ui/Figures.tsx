import styles from "./Figures.module.css";
import { formatCount } from "./format";

/** Numbers side by side, each under its name. One that is not a count is given as text. */
export function Figures({ values }: { values: Record<string, number | string> }) {
  return (
    <dl className={styles.figures}>
      {Object.entries(values).map(([name, value]) => (
        <div key={name}>
          <dt>{name}</dt>
          <dd data-none={value === 0 || undefined}>{typeof value === "string" ? value : formatCount(value)}</dd>
        </div>
      ))}
    </dl>
  );
}
