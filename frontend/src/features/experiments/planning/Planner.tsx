import { GitBranchPlus } from "lucide-react";
import type { Conversation } from "../../../api/types";
import { plural } from "../../../ui/format";
import type { Outline } from "../../replay/outline";
import type { BranchStart } from "../branching";
import { BranchDialog } from "./BranchDialog";
import { EMPTY_PLAN, type Plan } from "./plan";
import styles from "./planning.module.css";

interface Props {
  conversation: Conversation;
  outline: Outline;
  plan: Plan | null;
  /** The dialog is open while there is one. */
  start: BranchStart | null;
  onPlan: (plan: Plan | null) => void;
  onStart: (start: BranchStart | null) => void;
}

export default function Planner({ conversation, outline, plan, start, onPlan, onStart }: Props) {
  return (
    <>
      {plan && (
        <section className={styles.bar} aria-label="Planned branch">
          <GitBranchPlus />
          <p>
            <strong>Planned branch: {plural(plan.steps.size, "step")}.</strong> To add another, select it and choose
            Branch from here.
          </p>
          <div>
            <button type="button" className="button" onClick={() => onPlan(null)}>
              Discard
            </button>
            <button type="button" className="button primary" onClick={() => onStart({})}>
              Review and run
            </button>
          </div>
        </section>
      )}
      {start && (
        <BranchDialog
          conversation={conversation}
          outline={outline}
          earlier={plan ?? EMPTY_PLAN}
          checkpointId={start.checkpointId}
          eventId={start.eventId && outline.stepOf.get(start.eventId)?.id}
          onClose={(kept) => {
            onPlan(kept);
            onStart(null);
          }}
        />
      )}
    </>
  );
}
