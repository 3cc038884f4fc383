import { useMutation, useQuery } from "@tanstack/react-query";
import { Play, Plus, Terminal } from "lucide-react";
import { type SubmitEvent, useState } from "react";
import { createExperiment, rerunCheckQuery } from "../../../api/experiments";
import type { Conversation } from "../../../api/types";
import { ErrorNotice } from "../../../ui/ErrorNotice";
import frame from "../../../ui/FormDialog.module.css";
import { Visible } from "../../../ui/payload/Visible";
import { useModal } from "../../../ui/useModal";
import type { Outline } from "../../replay/outline";
import { Mistake } from "../editing/values";
import { useGoToExperiment } from "../running/useGoToExperiment";
import { stepInWords } from "../StepTitle";
import { Concerns } from "./Concerns";
import { PlanSettings } from "./PlanSettings";
import { PlanSteps } from "./PlanSteps";
import { mistakeOf, type Plan, requestOf, withoutUntouched } from "./plan";
import styles from "./planning.module.css";
import { RunnerChoice, useRunnerChoice } from "./RunnerChoice";

interface Props {
  conversation: Conversation;
  outline: Outline;
  /** What was planned before this opening. */
  earlier: Plan;
  checkpointId: string | undefined;
  eventId: string | undefined;
  /** With the plan, if there is anything in it to keep. */
  onClose: (kept: Plan | null) => void;
}

export function BranchDialog({ conversation, outline, earlier, checkpointId, eventId, onClose }: Props) {
  const { dialog } = useModal();
  const [plan, setPlan] = useState<Plan>({ ...earlier, checkpointId: checkpointId ?? earlier.checkpointId });
  const check = useQuery(rerunCheckQuery(conversation.id, plan.hold));
  const choice = useRunnerChoice(conversation.project_id, plan.checkpointId !== null);
  const goToExperiment = useGoToExperiment();

  const start = useMutation({
    mutationFn: async () => {
      for (const [id, step] of plan.steps) {
        const mistake = mistakeOf(step);
        if (mistake) throw new Mistake(`${stepInWords(outline.stepOf.get(id))}. ${mistake}`);
      }
      return createExperiment(conversation.id, { ...requestOf(plan), runner_id: choice.runner?.id });
    },
    onSuccess: goToExperiment,
  });
  const isReady = !start.isPending && !choice.isPending;

  function change(next: Plan) {
    if (start.isError) start.reset();
    setPlan(next);
  }

  function submit(event: SubmitEvent) {
    event.preventDefault();
    if (isReady) start.mutate();
  }

  // Escape keeps what was typed, too. Closing it, rather than unmounting it, gives the focus back.
  function closed() {
    const way = dialog.current?.returnValue;
    const kept = withoutUntouched(plan);
    if (way === "cancel") onClose(earlier.steps.size > 0 ? earlier : null);
    else onClose(way === "add" || kept.steps.size > 0 ? kept : null);
  }

  const isBlocked = check.data?.concerns.some(({ is_blocking }) => is_blocking);
  return (
    <dialog ref={dialog} className={`${frame.dialog} ${styles.dialog}`} aria-label="Branch from here" onClose={closed}>
      <form onSubmit={submit} autoComplete="off">
        <header>
          <h2>Branch from here</h2>
          <p className="faint">Your agent runs again with your change. This conversation stays as it is.</p>
        </header>
        <div className={frame.body}>
          <Concerns check={check} outline={outline} />
          <PlanSteps conversationId={conversation.id} outline={outline} first={eventId} plan={plan} onChange={change} />
          <PlanSettings plan={plan} onChange={change} />
          <RunnerChoice choice={choice} />
        </div>
        <ErrorNotice error={start.error} />
        <footer>
          <button type="button" className={`button ${styles.add}`} onClick={() => dialog.current?.close("add")}>
            <Plus /> Add another step
          </button>
          <button type="button" className="button" onClick={() => dialog.current?.close("cancel")}>
            Cancel
          </button>
          <button type="submit" className="button primary" aria-disabled={!isReady}>
            {choice.runner ? <Play /> : <Terminal />}
            <span className={`one-line ${styles.action}`}>
              {choice.runner ? "Run" : "Arm"}
              {isBlocked && " anyway"}
              {choice.runner && <Visible>{` on ${choice.runner.name}`}</Visible>}
            </span>
          </button>
        </footer>
      </form>
    </dialog>
  );
}
