import { type KeyboardEvent, type PointerEvent, type ReactNode, useRef, useState } from "react";
import { recall, remember } from "./preferences";
import styles from "./SplitPane.module.css";

const PERCENT = { least: 20, usual: 34, wide: 56, most: 75, byKey: 2 };

function bounded(percent: number): number {
  return Math.min(PERCENT.most, Math.max(PERCENT.least, percent));
}

interface Props {
  label: string;
  /** The first pane holds something that needs width. That has a remembered width of its own. */
  isWide?: boolean;
  first: ReactNode;
  second: ReactNode;
}

/** Two panes with a handle between them. On a phone, one is above the other. */
export function SplitPane({ label, isWide = false, first, second }: Props) {
  const whole = useRef<HTMLDivElement>(null);
  const [[narrow, wide], setPercents] = useState(() => recall("split")?.split(",").map(Number) ?? []);
  const usual = isWide ? PERCENT.wide : PERCENT.usual;
  const percent = bounded((isWide ? wide : narrow) || usual);

  function resize(wanted: number) {
    const percents = isWide ? [narrow ?? 0, bounded(wanted)] : [bounded(wanted), wide ?? 0];
    setPercents(percents);
    remember("split", percents.join());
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
    <div
      ref={whole}
      className={styles.split}
      style={{ gridTemplateColumns: `max(23rem, ${percent}%) 1px minmax(0, 1fr)` }}
    >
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
        onDoubleClick={() => resize(usual)}
        onKeyDown={nudge}
      />
      <div className={styles.pane}>{second}</div>
    </div>
  );
}
