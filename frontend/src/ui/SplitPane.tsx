import { type KeyboardEvent, type PointerEvent, type ReactNode, useRef, useState } from "react";
import { recall, remember } from "./preferences";
import styles from "./SplitPane.module.css";

const PERCENT = { least: 20, usual: 32, most: 70, byKey: 2 };

function bounded(percent: number): number {
  return Math.min(PERCENT.most, Math.max(PERCENT.least, percent));
}

/** Two panes with a handle between them. On a phone, one is above the other. */
export function SplitPane({ label, first, second }: { label: string; first: ReactNode; second: ReactNode }) {
  const whole = useRef<HTMLDivElement>(null);
  const [percent, setPercent] = useState(() => bounded(Number(recall("split")) || PERCENT.usual));

  function resize(wanted: number) {
    setPercent(bounded(wanted));
    remember("split", String(wanted));
  }

  function drag(event: PointerEvent) {
    if (!whole.current || !event.currentTarget.hasPointerCapture(event.pointerId)) return;
    const { left, width } = whole.current.getBoundingClientRect();
    resize(((event.clientX - left) / width) * 100);
  }

  function nudge(event: KeyboardEvent) {
    const direction = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (!direction) return;
    event.preventDefault();
    resize(percent + direction * PERCENT.byKey);
  }

  return (
    <div ref={whole} className={styles.split} style={{ gridTemplateColumns: `max(18rem, ${percent}%) 1px 1fr` }}>
      <div className={styles.pane}>{first}</div>
      <hr
        className={styles.handle}
        tabIndex={0}
        aria-label={label}
        aria-orientation="vertical"
        aria-valuemin={PERCENT.least}
        aria-valuemax={PERCENT.most}
        aria-valuenow={Math.round(percent)}
        onPointerDown={(event) => event.currentTarget.setPointerCapture(event.pointerId)}
        onPointerMove={drag}
        onDoubleClick={() => resize(PERCENT.usual)}
        onKeyDown={nudge}
      />
      <div className={styles.pane}>{second}</div>
    </div>
  );
}
