import { Flag } from "lucide-react";
import { useState } from "react";
import { Notice } from "../../../ui/Notice";
import { Visible } from "../../../ui/payload/Visible";
import { RemoveButton } from "../../../ui/RemoveButton";
import type { Outline } from "../../replay/outline";
import { COMBINED } from "../Qualifiers";
import { type Plan, withoutUntouched, withStep } from "./plan";
import styles from "./planning.module.css";
import { StepCard } from "./StepCard";

interface Props {
  conversationId: string;
  outline: Outline;
  /** The step that the dialog was opened at. */
  first: string | undefined;
  plan: Plan;
  onChange: (plan: Plan) => void;
}

export function PlanSteps({ conversationId, outline, first, plan, onChange }: Props) {
  const [openId, setOpenId] = useState(first);
  const steps = [...new Set([...plan.steps.keys(), openId])]
    .flatMap((id) => outline.stepOf.get(id ?? "") ?? [])
    .sort((one, other) => one.index - other.index);
  const changes = [...withoutUntouched(plan).steps.values()].filter(({ action }) => action !== "pause");
  return (
    <div className={styles.steps}>
      {plan.checkpointId !== null && (
        <p className={styles.checkpoint}>
          <Flag />
          <span>
            Starts from checkpoint{" "}
            <code>
              <Visible>{plan.checkpointId}</Visible>
            </code>
          </span>
          <RemoveButton what="the checkpoint" onClick={() => onChange({ ...plan, checkpointId: null })} />
        </p>
      )}
      {steps.map((step) => (
        <StepCard
          key={step.id}
          conversationId={conversationId}
          step={step}
          planned={plan.steps.get(step.id)}
          isOpen={step.id === openId}
          onOpen={() => setOpenId(step.id)}
          onChange={(planned) => onChange(withStep(plan, step.id, planned))}
          onRemove={() => {
            if (step.id === openId) setOpenId(undefined);
            onChange(withStep(plan, step.id, null));
          }}
        />
      ))}
      {steps.length === 0 && <p className="faint">No step is changed. To change one, choose Add another step.</p>}
      {changes.length > 1 && (
        <Notice tone="warning">
          <strong>Combined effect.</strong> {COMBINED}
        </Notice>
      )}
    </div>
  );
}
