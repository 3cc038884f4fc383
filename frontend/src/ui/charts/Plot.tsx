import { type CSSProperties, type ReactNode, useLayoutEffect, useRef, useState } from "react";
import { useChartGroup, useCrosshair } from "./ChartGroup";
import styles from "./charts.module.css";
import { type Extent, VIEW_BOX } from "./shapes";
import { type Reading, Tooltip } from "./Tooltip";
import { formatStretch, placeOf, type Stretch, stretchAcross, type Tick, timeTicks } from "./timeAxis";
import { type Lanes, type OnSelect, type Spot, useCursor } from "./useCursor";

const PIXELS_A_TICK = 64;
const KEYS = "Arrow keys move, Shift extends, Enter selects.";

interface Props {
  label: string;
  ticks: Tick[];
  lanes?: Lanes | undefined;
  read: (spot: Spot) => Reading[];
  /** Where lanes are rows: how far up a drag from one to another reaches, and how far the selection does. */
  rows?: { between: (one: Spot, other: Spot) => Extent | undefined; selected: Extent | undefined };
  onSelect: OnSelect;
  children: (activeLane: number | undefined) => ReactNode;
}

const percent = (place: number) => `${place * 100}%`;

function box(range: Stretch, { from, to }: Stretch, [bottom, top]: Extent = [0, 1]): CSSProperties {
  const left = placeOf(range, from);
  const width = placeOf(range, to) - left;
  if (width <= 0) return { display: "none" };
  return { left: percent(left), width: percent(width), bottom: percent(bottom), height: percent(top - bottom) };
}

/** What every chart has: axes, marks, a crosshair, a tooltip, and selection by pointer or keyboard. */
export function Plot({ label, ticks, lanes, read, rows, onSelect, children }: Props) {
  const { axis, marks, selected } = useChartGroup();
  const { cursor, anchor, handlers } = useCursor(lanes, onSelect);
  const start = anchor ?? cursor;
  const pointed = start && cursor && stretchAcross(axis, start.bucket, cursor.bucket);
  const readings = cursor ? read(rows ? cursor : { ...cursor, lane: start?.lane }) : [];
  const spoken = readings.map(({ name, text, isActive }) => `${name} ${text}${isActive ? " (chosen)" : ""}`);
  return (
    <div className={styles.frame}>
      <div
        className={styles.plot}
        role="slider"
        tabIndex={0}
        aria-label={label}
        aria-valuemin={1}
        aria-valuemax={axis.buckets.length}
        aria-valuenow={cursor ? cursor.bucket + 1 : axis.buckets.length}
        aria-valuetext={pointed ? [formatStretch(pointed), ...spoken].join(", ") : KEYS}
        {...handlers}
      >
        {ticks.map(({ place, text }) => (
          <div key={place} className={styles.rule} style={{ bottom: percent(place) }} data-lined={!rows}>
            <span>{text}</span>
          </div>
        ))}
        {marks.map((mark) => (
          <div key={`${mark.from}-${mark.to}`} className={styles.mark} style={box(axis, mark)} />
        ))}
        <svg viewBox={VIEW_BOX} preserveAspectRatio="none" aria-hidden="true">
          {children(start?.lane)}
        </svg>
        {selected && <div className={styles.selected} style={box(axis, selected, rows?.selected)} />}
        <Crosshair />
        {pointed && (anchor || rows) && (
          <div className={styles.selected} style={box(axis, pointed, rows?.between(start, cursor))} />
        )}
        {pointed && (
          <Tooltip
            title={formatStretch(pointed)}
            readings={start.bucket === cursor.bucket ? readings : readings.filter(({ isActive }) => isActive)}
            place={placeOf(axis, axis.buckets[cursor.bucket]?.from ?? axis.to)}
            keys={KEYS}
          />
        )}
      </div>
      <TimeTicks range={axis} />
    </div>
  );
}

function Crosshair() {
  const { axis } = useChartGroup();
  const bucket = axis.buckets[useCrosshair() ?? -1];
  if (!bucket) return null;
  return <div className={styles.crosshair} style={{ left: percent(placeOf(axis, (bucket.from + bucket.to) / 2)) }} />;
}

function TimeTicks({ range }: { range: Stretch }) {
  const element = useRef<HTMLDivElement>(null);
  const [most, setMost] = useState(4);
  useLayoutEffect(() => {
    const observer = new ResizeObserver(([entry]) => {
      if (entry) setMost(Math.floor(entry.contentRect.width / PIXELS_A_TICK));
    });
    if (element.current) observer.observe(element.current);
    return () => observer.disconnect();
  }, []);
  return (
    <div ref={element} className={styles.times} aria-hidden="true">
      {timeTicks(range, most).map(({ place, text }) => (
        <span key={place} style={{ left: percent(place) }}>
          {text}
        </span>
      ))}
    </div>
  );
}
