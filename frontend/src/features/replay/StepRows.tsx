// biome-ignore-all lint/a11y/useKeyWithClickEvents: the tree holds the focus, and handles the keys for its rows
// biome-ignore-all lint/a11y/useFocusableInteractive: the tree points at its rows with aria-activedescendant
import { ChevronDown, ChevronRight, CircleAlert, Layers2, TriangleAlert } from "lucide-react";
import type { CSSProperties, MouseEvent } from "react";
import type { Turn } from "../../api/types";
import { formatClock, formatDuration, formatExactTime } from "../../ui/format";
import { KindIcon } from "../../ui/KindIcon";
import { lookOf } from "../../ui/kinds";
import { stepName } from "../../ui/stepName";
import { hasFailed, type OutlineTurn, type Step, timingOf } from "./outline";
import styles from "./StepTree.module.css";

const INDENT = 14;
/** Deeper steps are indented no further, or their names would have no room. */
const DEEPEST_INDENT = 8;

export const rowElementId = (step: Step) => `step-${step.id}`;

interface TurnProps {
  turn: OutlineTurn;
  summary: Turn | undefined;
  place: CSSProperties;
  onSelect: () => void;
}

/** Arrow keys pass over it, so screen readers are told of the turn by its first step instead. */
export function TurnRow({ turn, summary, place, onSelect }: TurnProps) {
  return (
    <div className={styles.turn} style={place} aria-hidden onClick={onSelect}>
      <strong className="numerals">Turn {turn.number}</strong>
      <span className="one-line" title={summary?.title ?? undefined}>
        {summary?.title}
      </span>
      {summary && (
        <time className="numerals" title={formatExactTime(summary.start_time)}>
          {formatClock(summary.start_time)}
        </time>
      )}
    </div>
  );
}

interface StepProps {
  step: Step;
  turnSummary: Turn | undefined;
  place: CSSProperties;
  isSelected: boolean;
  isCollapsed: boolean;
  hasGap: boolean;
  onSelect: () => void;
  onToggle: () => void;
}

export function StepRow({ step, turnSummary, place, isSelected, isCollapsed, hasGap, onSelect, onToggle }: StepProps) {
  const { event, turn, children, depth } = step;
  const { label, colour } = lookOf(event.kind);
  const failed = hasFailed(step);

  function toggleOnly(click: MouseEvent) {
    if (children.length === 0) return;
    click.stopPropagation();
    onToggle();
  }

  return (
    <div
      id={rowElementId(step)}
      className={styles.step}
      style={place}
      role="treeitem"
      aria-level={depth + 1}
      aria-posinset={step.position}
      aria-setsize={(step.parent ?? turn).children.length}
      aria-selected={isSelected}
      aria-expanded={children.length > 0 ? !isCollapsed : undefined}
      onClick={onSelect}
    >
      <span className={styles.guides} style={{ width: Math.min(depth, DEEPEST_INDENT) * INDENT }} />
      <span className={styles.twisty} aria-hidden onClick={toggleOnly}>
        {children.length > 0 && (isCollapsed ? <ChevronRight /> : <ChevronDown />)}
      </span>
      <KindIcon kind={event.kind} />
      <span className="for-screen-readers">
        {step === turn.children[0] && `Turn ${turn.number}. ${turnSummary?.title ?? ""} `}
        {label}:
      </span>
      <span className={`one-line ${failed ? styles.failed : ""}`} title={stepName(event)}>
        {stepName(event)}
      </span>
      {failed && <CircleAlert className={styles.failed} role="img" aria-label="Error" />}
      {hasGap && <TriangleAlert className={styles.gap} role="img" aria-label="Has a gap" />}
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
