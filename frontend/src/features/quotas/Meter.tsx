import { formatBytes } from "../../ui/format";
import styles from "./Meter.module.css";
import { NEARLY_FULL } from "./warnings";

/** Bytes in use, against a quota if there is one. */
export function Meter({ used, most }: { used: number; most: number | null }) {
  const share = most ? Math.min(used / most, 1) : 1;
  return (
    <div className={styles.meter} data-tone={share === 1 ? "danger" : share >= NEARLY_FULL ? "warning" : "info"}>
      <span className="numerals">
        <strong>{formatBytes(used)}</strong>
        <span className="faint">{most === null ? ", no limit" : ` of ${formatBytes(most)}`}</span>
      </span>
      {most !== null && <div aria-hidden>{share > 0 && <div style={{ width: `${share * 100}%` }} />}</div>}
    </div>
  );
}
