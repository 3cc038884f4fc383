import { ChevronDown, ChevronUp, CircleAlert } from "lucide-react";
import { formatCount, plural } from "../../ui/format";
import { useShortcuts } from "../../ui/useShortcuts";
import styles from "./StepTree.module.css";
import type { StepNavigation } from "./useStepNavigation";

interface Props {
  navigation: StepNavigation;
  total: number;
  isComplete: boolean;
}

export function StepControls({ navigation, total, isComplete }: Props) {
  const { selected, previous, next, nextFailure, goTo } = navigation;
  useShortcuts({ j: () => goTo(next), k: () => goTo(previous), e: () => goTo(nextFailure) });
  const moves = [
    { label: "Previous step", shortcut: "K", step: previous, Icon: ChevronUp },
    { label: "Next step", shortcut: "J", step: next, Icon: ChevronDown },
  ];
  return (
    <div className={styles.controls}>
      {moves.map(({ label, shortcut, step, Icon }) => (
        // Not `disabled`, which would drop the focus at either end.
        <button
          key={label}
          type="button"
          className="button small square"
          aria-label={label}
          aria-keyshortcuts={shortcut}
          aria-disabled={!step}
          title={`${label} (${shortcut})`}
          onClick={() => goTo(step)}
        >
          <Icon />
        </button>
      ))}
      <p className="numerals one-line" role="status">
        {selected ? `Step ${formatCount(selected.index + 1)} of ${formatCount(total)}` : plural(total, "step")}
        {!isComplete && <span className="faint"> so far</span>}
      </p>
      {nextFailure ? (
        <button
          type="button"
          className="button small"
          aria-keyshortcuts="E"
          title="Next error (E)"
          onClick={() => goTo(nextFailure)}
        >
          <CircleAlert className={styles.failed} /> Next error
        </button>
      ) : (
        <span className={styles.hint} aria-hidden>
          <kbd>J</kbd> <kbd>K</kbd> to step
        </span>
      )}
    </div>
  );
}
