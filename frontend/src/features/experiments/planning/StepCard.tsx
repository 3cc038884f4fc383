import { useQuery } from "@tanstack/react-query";
import { useEffect, useMemo, useRef } from "react";
import { hasStatus } from "../../../api/errors";
import { editableQuery } from "../../../api/experiments";
import { Backticks } from "../../../ui/Backticks";
import { Notice } from "../../../ui/Notice";
import { Loading } from "../../../ui/Placeholder";
import { RemoveButton } from "../../../ui/RemoveButton";
import { Segments } from "../../../ui/Segments";
import type { Step } from "../../replay/outline";
import { stepDraft } from "../editing/drafts";
import { StepEditor } from "../editing/StepEditor";
import { StepTitle, stepInWords } from "../StepTitle";
import { isUntouched, mistakeOf, type PlannedStep } from "./plan";
import styles from "./planning.module.css";

const DONE = { output: "Output edited", messages: "Messages edited", skip: "Skipped", pause: "Pauses here" };
const EFFECTS = {
  output: "The agent gets this in place of the recorded value.",
  messages: "These are sent to the model, which answers live.",
  skip: "The call is not made, and the agent gets an empty result.",
  pause: "The run waits here until you keep, edit or skip the value.",
};

interface EditingProps {
  conversationId: string;
  step: Step;
  /** Undefined until something is chosen or typed. */
  planned: PlannedStep | undefined;
  onChange: (planned: PlannedStep) => void;
}

interface Props extends EditingProps {
  isOpen: boolean;
  onOpen: () => void;
  onRemove: () => void;
}

export function StepCard({ isOpen, onOpen, onRemove, ...editing }: Props) {
  const { step, planned } = editing;
  return (
    <section className={styles.step} aria-label={stepInWords(step)}>
      <header>
        <h3>
          <StepTitle step={step} />
        </h3>
        <State planned={planned} />
        {!isOpen && (
          <button type="button" className="button small" onClick={onOpen}>
            Change
          </button>
        )}
        <RemoveButton what={`step ${step.index + 1}`} onClick={onRemove} />
      </header>
      {isOpen && <Editing {...editing} />}
    </section>
  );
}

function State({ planned }: Pick<Props, "planned">) {
  const [words, tone] = useMemo(() => {
    if (!planned || isUntouched(planned)) return ["As recorded", "neutral"];
    return mistakeOf(planned) ? ["Has a mistake", "danger"] : [DONE[planned.action], "info"];
  }, [planned]);
  return (
    <span className="badge" data-tone={tone}>
      {words}
    </span>
  );
}

function Editing({ conversationId, step, planned, onChange }: EditingProps) {
  const { data: recorded, error } = useQuery(editableQuery(conversationId, step.id));
  const { kind } = step.event;
  const fresh = useMemo(() => recorded && stepDraft(kind, recorded), [kind, recorded]);
  const draft = planned?.draft ?? fresh;
  const action = planned?.action ?? "output";

  const holder = useRef<HTMLDivElement>(null);
  const isLoaded = draft !== undefined;
  useEffect(() => {
    if (isLoaded) holder.current?.querySelector("textarea")?.focus();
  }, [isLoaded]);

  if (!draft && !error) return <Loading />;
  if (!draft) {
    return (
      <Notice tone={hasStatus(error, 409) ? "warning" : "danger"} role="alert">
        <Backticks>{error?.message ?? ""}</Backticks>
      </Notice>
    );
  }
  return (
    <div ref={holder} className={styles.editing}>
      <Segments
        label="What to do at this step"
        choices={{
          output: "calls" in draft.output ? "Edit the answer" : "Edit the output",
          messages: draft.request !== null && "Edit the messages",
          skip: "Skip",
          pause: "Pause here",
        }}
        chosen={action}
        onChoose={(action) => onChange({ action, draft })}
      />
      <p className="faint">{EFFECTS[action]}</p>
      {(action === "output" || action === "messages") && (
        <StepEditor draft={draft} part={action} onChange={(draft) => onChange({ action, draft })} />
      )}
    </div>
  );
}
