import { memo, useState } from "react";
import { formatCount } from "../../../ui/format";
import { KindIcon } from "../../../ui/KindIcon";
import { revealControls } from "../../../ui/payload/controls";
import { Visible } from "../../../ui/payload/Visible";
import { stepName } from "../../../ui/stepName";
import type { Step } from "../../replay/outline";
import styles from "./Findings.module.css";
import { describeCost, type LinkedFinding, windowOf } from "./linked";
import { iconOf } from "./rules";

const FOLDED_STEPS = 6;
const MORE_STEPS = 100;

interface Props {
  linked: LinkedFinding;
  /** Given only where it is one of the finding's steps. */
  current: Step | undefined;
  /** How many of its steps the playhead has reached. */
  reached: number;
  onSelect: (eventId: string) => void;
}

export const FindingCard = memo(function FindingCard({
  linked: { finding, steps },
  current,
  reached,
  onSelect,
}: Props) {
  const [size, setSize] = useState(FOLDED_STEPS);
  const Icon = iconOf(finding.code);
  const shown = windowOf(steps, size, current);
  const folded = steps.length - shown.length;
  const lastReached = steps[reached - 1]?.index ?? -1;

  return (
    <article
      className={styles.card}
      aria-label={revealControls(finding.title)}
      aria-current={current ? "step" : undefined}
    >
      <Icon />
      <header>
        <h2>
          <Visible>{finding.title}</Visible>
        </h2>
        <span className="numerals">{describeCost(finding)}</span>
      </header>
      <p>
        <Visible>{finding.message}</Visible>
      </p>
      <div className={styles.steps}>
        {shown.map((step) => (
          <button
            key={step.id}
            type="button"
            className={styles.step}
            title={stepName(step.event)}
            aria-current={step === current ? "step" : undefined}
            data-future={step.index > lastReached}
            onClick={() => onSelect(step.id)}
          >
            <KindIcon kind={step.event.kind} />
            <span className="for-screen-readers">Step</span>
            <strong className="numerals">{formatCount(step.index + 1)}</strong>
            <span className="one-line">{stepName(step.event)}</span>
          </button>
        ))}
        {steps.length > FOLDED_STEPS && (
          <button
            type="button"
            className="button quiet small"
            onClick={() => setSize(folded > 0 ? size + MORE_STEPS : FOLDED_STEPS)}
          >
            {folded === 0 && "Show fewer"}
            {folded > 0 && `Show ${formatCount(Math.min(folded, MORE_STEPS))} more`}
            {folded > MORE_STEPS && ` of ${formatCount(steps.length)}`}
          </button>
        )}
      </div>
    </article>
  );
});
