// biome-ignore-all lint/a11y/useKeyWithClickEvents: the tree holds the focus, and handles the keys for its lines
// biome-ignore-all lint/a11y/useFocusableInteractive: the tree points at its lines with aria-activedescendant

import { CircleAlert, ClockAlert } from "lucide-react";
import { memo } from "react";
import { formatDuration } from "../../../ui/format";
import { KindIcon } from "../../../ui/KindIcon";
import { lookOf } from "../../../ui/kinds";
import { revealControls } from "../../../ui/payload/controls";
import { stepName } from "../../../ui/stepName";
import { Twisty } from "../../../ui/Twisty";
import { ProvenanceBadge } from "../../experiments/provenance/ProvenanceBadge";
import { hasFailed, type OutlineTurn, type Row, type Step } from "../../replay/outline";
import { type Axis, shareOf, type Tick } from "./axis";
import type { Bar } from "./bars";
import styles from "./Waterfall.module.css";

const INDENT = 10;
/** Deeper steps are indented no further, or their names would have no room. */
const DEEPEST_INDENT = 7;

export const lineId = (row: Row) => `bar-${row.id}`;
export const percent = (share: number) => `${Math.min(1, Math.max(0, share)) * 100}%`;

interface Common {
  isCurrent: boolean;
  isCollapsed: boolean;
  onSelect: (row: Row) => void;
  onToggle: (row: Row) => void;
}

function RowTwisty({ row, isCollapsed, onToggle }: { row: Row } & Pick<Common, "isCollapsed" | "onToggle">) {
  if (row.children.length === 0) return <span className={styles.twisty} />;
  return <Twisty className={styles.twisty} isCollapsed={isCollapsed} onToggle={() => onToggle(row)} />;
}

interface TurnProps extends Common {
  turn: OutlineTurn;
  title: string | null | undefined;
  ticks: Tick[];
}

/** It sticks to the top while its steps scroll by, so the axis is always in sight. */
export function TurnLine({ turn, title, ticks, isCurrent, onSelect, ...folding }: TurnProps) {
  return (
    <div
      id={lineId(turn)}
      className={styles.turn}
      role="treeitem"
      aria-level={1}
      aria-selected={isCurrent}
      aria-expanded={!folding.isCollapsed}
      onClick={() => onSelect(turn)}
    >
      <span className={styles.name}>
        <RowTwisty row={turn} {...folding} />
        <strong className="numerals">Turn {turn.number}</strong>
        <span className="one-line" title={revealControls(title ?? "")}>
          {revealControls(title ?? "")}
        </span>
      </span>
      <span className={styles.track} aria-hidden>
        {ticks.map(({ share, label }) => (
          <span key={label} className={`numerals ${styles.tick}`} style={{ left: percent(share) }}>
            {label}
          </span>
        ))}
      </span>
    </div>
  );
}

interface StepProps extends Common, Axis {
  step: Step;
  bar: Bar;
  depth: number;
  top: number;
  isFuture: boolean;
}

export const StepLine = memo(function StepLine(props: StepProps) {
  const { step, bar, depth, top, from, length, isCurrent, isFuture, isCollapsed, onSelect, onToggle } = props;
  const { event } = step;
  const { label, colour } = lookOf(event.kind);
  const failed = hasFailed(step);
  const [left, right] = [shareOf({ from, length }, bar.start), shareOf({ from, length }, bar.start + bar.length)];
  const firstToken = [event, ...step.duplicates].map((one) => one.time_to_first_token_ms).find((ms) => ms !== null);
  const timing = [
    `Starts at ${formatDuration(bar.start)}`,
    event.duration_ms === null ? "its end is unknown" : `takes ${formatDuration(event.duration_ms)}`,
    ...(firstToken === undefined ? [] : [`first token after ${formatDuration(firstToken)}`]),
  ].join(", ");
  const skewNote = `Moved by ${formatDuration(bar.skew)}: by its own clock it began before its parent`;
  const [shownLeft, shownRight] = [Math.max(left, 0), Math.min(right, 1)];
  const waited = shareOf({ from, length }, bar.start + (firstToken ?? 0)) - shownLeft;

  return (
    <div
      id={lineId(step)}
      className={styles.step}
      style={{ top }}
      role="treeitem"
      aria-level={depth + 2}
      aria-selected={isCurrent}
      aria-expanded={step.children.length > 0 ? !isCollapsed : undefined}
      data-future={isFuture}
      data-failed={failed}
      onClick={() => onSelect(step)}
    >
      <span className={styles.name} style={{ paddingLeft: Math.min(depth, DEEPEST_INDENT) * INDENT }}>
        <RowTwisty row={step} isCollapsed={isCollapsed} onToggle={onToggle} />
        <KindIcon kind={event.kind} />
        <span className="for-screen-readers">{label}:</span>
        <span className="one-line" title={stepName(event)}>
          {stepName(event)}
        </span>
        {failed && <CircleAlert role="img" aria-label="Error" />}
        <ProvenanceBadge provenance={event.provenance} isBrief />
        {bar.skew > 0 && (
          <span className={styles.skew} title={skewNote}>
            <ClockAlert role="img" aria-label={skewNote} />
          </span>
        )}
      </span>
      <span className={styles.track} title={timing}>
        {right >= 0 && left <= 1 && (
          <span
            className={styles.bar}
            data-open={event.duration_ms === null}
            style={{
              left: percent(left),
              width: percent(shownRight - shownLeft),
              color: failed ? "var(--danger)" : colour,
            }}
          >
            {firstToken !== undefined && waited > 0 && (
              <span className={styles.waiting} style={{ width: percent(waited / (shownRight - shownLeft)) }} />
            )}
          </span>
        )}
      </span>
      <span className={`numerals ${styles.duration}`} aria-hidden>
        {formatDuration(event.duration_ms)}
      </span>
      <span className="for-screen-readers">{timing}</span>
    </div>
  );
});
