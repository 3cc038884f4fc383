// biome-ignore-all lint/a11y/useKeyWithClickEvents: the tree holds the focus, and handles the keys for its rows
// biome-ignore-all lint/a11y/useFocusableInteractive: the tree points at its rows with aria-activedescendant

import { CircleAlert, Diamond, Layers2, MessageSquareText, TriangleAlert } from "lucide-react";
import type { CSSProperties } from "react";
import type { Turn } from "../../api/types";
import { formatClock, formatDuration, formatExactTime } from "../../ui/format";
import { KindIcon } from "../../ui/KindIcon";
import { lookOf } from "../../ui/kinds";
import { revealControls } from "../../ui/payload/controls";
import { stepName } from "../../ui/stepName";
import { Twisty } from "../../ui/Twisty";
import { StepMarks } from "../experiments/StepMarks";
import { hasFailed, type OutlineTurn, type Row, type Step, timingOf } from "./outline";
import styles from "./StepTree.module.css";

const INDENT = 14;
/** Deeper steps are indented no further, or their names would have no room. */
const DEEPEST_INDENT = 8;

export const rowElementId = (row: Row) => `step-${row.id}`;

interface RowProps {
  turnSummary: Turn | undefined;
  place: CSSProperties;
  isSelected: boolean;
  isCollapsed: boolean;
  onSelect: () => void;
  onToggle: () => void;
}

/** While it is open, arrow keys pass over it, and screen readers are told of the turn by its first step instead. */
export function TurnRow(props: RowProps & { turn: OutlineTurn }) {
  const { turn, turnSummary: summary, place, isSelected, isCollapsed, onSelect, onToggle } = props;
  const title = revealControls(summary?.title ?? "");
  return (
    <div
      id={rowElementId(turn)}
      className={styles.turn}
      style={place}
      role="treeitem"
      aria-hidden={!isCollapsed}
      aria-level={1}
      aria-expanded={!isCollapsed}
      aria-selected={isSelected}
      onClick={onSelect}
    >
      <Twisty className={styles.twisty} isCollapsed={isCollapsed} onToggle={onToggle} />
      <strong className="numerals">Turn {turn.number}</strong>
      <span className="one-line" title={title}>
        {title}
      </span>
      {isCollapsed && Boolean(summary?.error_count) && (
        <CircleAlert className={styles.failed} role="img" aria-label="Error" />
      )}
      {summary && (
        <time className="numerals" title={formatExactTime(summary.start_time)}>
          {formatClock(summary.start_time)}
        </time>
      )}
    </div>
  );
}

interface StepProps extends RowProps {
  step: Step;
  /** The playhead has not reached it. */
  isAhead: boolean;
  hasGap: boolean;
  hasNote: boolean;
  hasBreakpoint: boolean;
}

export function StepRow(props: StepProps) {
  const { step, turnSummary, place, isSelected, isCollapsed, isAhead, hasGap, hasNote, hasBreakpoint } = props;
  const { event, turn, children, depth } = step;
  const { label, colour } = lookOf(event.kind);
  const failed = hasFailed(step);
  return (
    <div
      id={rowElementId(step)}
      className={isAhead ? styles.ahead : styles.step}
      style={place}
      role="treeitem"
      aria-level={depth + 1}
      aria-posinset={step.position}
      aria-setsize={(step.parent ?? turn).children.length}
      aria-selected={isSelected}
      aria-expanded={children.length > 0 ? !isCollapsed : undefined}
      onClick={props.onSelect}
    >
      <span className={styles.guides} style={{ width: Math.min(depth, DEEPEST_INDENT) * INDENT }} />
      {children.length > 0 ? (
        <Twisty className={styles.twisty} isCollapsed={isCollapsed} onToggle={props.onToggle} />
      ) : (
        <span className={styles.twisty} />
      )}
      <KindIcon kind={event.kind} />
      <span className="for-screen-readers">
        {step === turn.children[0] && `Turn ${turn.number}. ${revealControls(turnSummary?.title ?? "")} `}
        {label}:
      </span>
      <span className={`one-line ${failed ? styles.failed : ""}`} title={stepName(event)}>
        {stepName(event)}
      </span>
      {failed && <CircleAlert className={styles.failed} role="img" aria-label="Error" />}
      <StepMarks step={step} />
      {hasGap && <TriangleAlert className={styles.gap} role="img" aria-label="Has a gap" />}
      {hasNote && <MessageSquareText className={styles.gap} role="img" aria-label="Has a note" />}
      {hasBreakpoint && <Diamond className={styles.breakpoint} role="img" aria-label="Breakpoint" />}
      {step.duplicates.length > 0 && <Layers2 className="faint" role="img" aria-label="Recorded more than once" />}
      <span className={`numerals ${styles.duration}`}>{formatDuration(event.duration_ms)}</span>
      <TimingBar step={step} colour={failed ? "var(--danger)" : colour} />
    </div>
  );
}

function TimingBar({ step, colour }: { step: Step; colour: string }) {
  const { offset, length } = timingOf(step);
  return (
    <span className={styles.track}>
      <span style={{ left: `min(${offset * 100}%, 100% - 3px)`, width: `${length * 100}%`, background: colour }} />
    </span>
  );
}
