import { formatCount } from "../../ui/format";
import styles from "./erasure.module.css";

export function Figures({ counts }: { counts: Record<string, number> }) {
  return (
    <dl className={styles.figures}>
      {Object.entries(counts).map(([name, count]) => (
        <div key={name}>
          <dt>{name === "events" ? "steps" : name.replaceAll("_", " ")}</dt>
          <dd data-none={count === 0 || undefined}>{formatCount(count)}</dd>
        </div>
      ))}
    </dl>
  );
}
