import { formatCount, formatDuration, plural } from "../../../ui/format";
import { KindIcon } from "../../../ui/KindIcon";
import { stepName } from "../../../ui/stepName";
import { totalTokens } from "../../../ui/usage";
import { hasFailed } from "../../replay/outline";
import { measuresOf } from "../../step/measures";
import type { Marks } from "./paint";
import styles from "./Scrubber.module.css";
import type { Hover } from "./useScrubbing";

export function Preview({ hover: { bar, at, pauseMs }, marks }: { hover: Hover; marks: Marks }) {
  const { step } = bar;
  const { tokens } = measuresOf(step.event, step.duplicates);
  const facts = [
    `Step ${formatCount(step.index + 1)}`,
    `Turn ${formatCount(step.turn.number)}`,
    step.event.duration_ms !== null && formatDuration(step.event.duration_ms),
    tokens && plural(totalTokens(tokens) ?? 0, "token"),
    hasFailed(step) && "Error",
    marks.noted.has(step) && "Has a note",
    marks.stops.has(step) && "Breakpoint",
    marks.hits.has(step) && "Found here",
  ];
  return (
    <div className={styles.preview} style={{ left: `${at * 100}%`, translate: `${-at * 100}%` }} aria-hidden>
      <KindIcon kind={step.event.kind} />
      <strong className="one-line">{stepName(step.event)}</strong>
      <p className="numerals">{facts.filter(Boolean).join(" · ")}</p>
      {pauseMs !== undefined && <p>Then idle for {formatDuration(pauseMs)}, drawn shorter</p>}
    </div>
  );
}
