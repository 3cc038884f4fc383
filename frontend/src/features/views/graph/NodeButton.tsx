import { CircleAlert } from "lucide-react";
import { memo } from "react";
import { formatCost, formatCount, plural } from "../../../ui/format";
import { KindIcon } from "../../../ui/KindIcon";
import { lookOf } from "../../../ui/kinds";
import styles from "./Graph.module.css";
import type { GraphNode } from "./graph";
import type { Box } from "./layout";

interface Props {
  node: GraphNode;
  box: Box;
  /** Which of its runs the playhead is at, from 1. Zero where the playhead is elsewhere. */
  run: number;
  isFuture: boolean;
  /** Only one node is a stop for the Tab key. The arrow keys lead to the rest. */
  isTabStop: boolean;
  onChoose: (node: GraphNode) => void;
}

export const NodeButton = memo(function NodeButton({ node, box, run, isFuture, isTabStop, onChoose }: Props) {
  const { kind, name, model, stage, steps, errors, cost } = node;
  const { label } = lookOf(kind);
  const facts = [stage && `in ${stage}`, model && !name.includes(model) && model, cost !== null && formatCost(cost)];
  const summary = [`${label}: ${name}`, ...facts, plural(steps.length, "step"), errors > 0 && plural(errors, "error")];
  const description = summary.filter(Boolean).join(", ");
  // There is room for two facts, and the model says least.
  const brief = (stage ? [facts[0], facts[2]] : facts).filter(Boolean).join(" · ");

  return (
    <button
      type="button"
      className={styles.node}
      style={box}
      tabIndex={isTabStop ? 0 : -1}
      title={description}
      aria-label={description}
      aria-current={run > 0 ? "step" : undefined}
      data-future={isFuture}
      data-failed={errors > 0}
      onClick={() => onChoose(node)}
    >
      <KindIcon kind={kind} />
      <span className={styles.words}>
        <strong className="one-line">{name}</strong>
        <span className={styles.facts}>
          {errors > 0 && (
            <span className={`numerals ${styles.errors}`}>
              <CircleAlert /> {formatCount(errors)}
            </span>
          )}
          <span className="one-line">{brief || (kind === "span" && node.isAgent ? "Start" : label)}</span>
        </span>
      </span>
      {steps.length > 1 && (
        <span className={`numerals ${styles.count}`}>
          {run > 0 ? `${formatCount(run)} of ` : "×"}
          {formatCount(steps.length)}
        </span>
      )}
    </button>
  );
});
