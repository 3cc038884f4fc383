import type { Peers } from "../../api/peers";
import styles from "./StepPeers.module.css";

const [BAR, GAP, HEIGHT] = [3, 1, 16];

/** The words beside it say the same, so it is hidden from screen readers. */
export function Distribution({ counts, position }: NonNullable<Peers["distribution"]>) {
  const most = Math.max(...counts, 1);
  const bars = counts.map((count, at) => ({
    x: at * (BAR + GAP),
    // The root, so that a slow minority can be seen beside the bulk.
    height: Math.max(Math.round(Math.sqrt(count / most) * HEIGHT), 1),
  }));
  return (
    <svg className={styles.distribution} width={counts.length * (BAR + GAP)} height={HEIGHT} aria-hidden="true">
      {bars.map(({ x, height }) => (
        <rect key={x} x={x} y={HEIGHT - height} width={BAR} height={height} />
      ))}
      <rect className={styles.own} x={position * (BAR + GAP)} width={BAR} height={HEIGHT} rx={1} />
    </svg>
  );
}
