import { useMutation } from "@tanstack/react-query";
import { CircleAlert, CirclePause, CircleSlash, CircleStop, GitCompareArrows, RotateCw } from "lucide-react";
import { Link } from "react-router";
import {
  cancelExperiment,
  createExperiment,
  type Experiment,
  type Holding,
  isUnderWay,
  runnersQuery,
} from "../../../api/experiments";
import { queryClient } from "../../../api/queryClient";
import { may } from "../../../api/roles";
import { paths } from "../../../paths";
import { ErrorNotice } from "../../../ui/ErrorNotice";
import { comparisonPath } from "../../compare/address";
import connect from "../../connect/ConnectPage.module.css";
import { useProject } from "../../shell/useProject";
import { lookOfStatus } from "../statuses";
import { branchWords, progressWords } from "./progressWords";
import styles from "./running.module.css";
import { useGoToExperiment } from "./useGoToExperiment";

const ICONS = { warning: CirclePause, danger: CircleAlert, neutral: CircleSlash, info: null };

export function Progress({ experiment, hasCode }: { experiment: Experiment; hasCode: boolean }) {
  const { id, project_id, parent_id, branch_id, status, has_branch, is_indexed, hold } = experiment;
  const mayChange = may("experiment", useProject().project);
  const cancel = useMutation({ mutationFn: () => cancelExperiment(id) });
  const repeat = useMutation({
    mutationFn: (hold: Holding) => createAgain(experiment, hold),
    onSuccess: useGoToExperiment(),
  });
  const { label, tone } = lookOfStatus(status);
  const Icon = status === "finished" ? CircleStop : ICONS[tone];
  const error = (isUnderWay(experiment) ? cancel : repeat).error;
  return (
    <>
      <section className={styles.progress} data-tone={tone} aria-label="Progress">
        {Icon ? <Icon /> : <span className={connect.pulse} />}
        <p role="status">
          <strong>{label}.</strong> {progressWords(experiment, hasCode)} {branchWords(experiment)}
        </p>
        <div className={styles.actions}>
          {has_branch && is_indexed && (
            <>
              <Link
                className={status === "finished" ? "button primary" : "button"}
                to={paths.replay(project_id, branch_id)}
              >
                Open the {hold === "none" ? "recording" : "branch"}
              </Link>
              <Link className="button" to={comparisonPath({ id: parent_id, project_id }, { id: branch_id })}>
                <GitCompareArrows /> Compare with {hold === "none" ? "original" : "parent"}
              </Link>
            </>
          )}
          {mayChange && isUnderWay(experiment) && (
            <button type="button" className="button" aria-disabled={cancel.isPending} onClick={() => cancel.mutate()}>
              Cancel
            </button>
          )}
          {mayChange && !isUnderWay(experiment) && hold !== "none" && (
            <button type="button" className="button" disabled={repeat.isPending} onClick={() => repeat.mutate(hold)}>
              <RotateCw /> Run again
            </button>
          )}
          {mayChange && needsLiveModel(experiment) && (
            <button type="button" className="button" disabled={repeat.isPending} onClick={() => repeat.mutate("tools")}>
              Hold only the tools
            </button>
          )}
        </div>
      </section>
      <ErrorNotice error={error} />
    </>
  );
}

/** The stop's message then names an option of the command line, which a one-time command does not take. */
function needsLiveModel({ hold, outcome }: Experiment): boolean {
  return hold === "all" && outcome?.problem?.code === "diverged" && outcome.problem.message.includes("--hold tools");
}

/** The same plan: on the same runner while that is there for this person, and otherwise by a new command. */
async function createAgain(experiment: Experiment, hold: Holding) {
  const { project_id, parent_id, label, edits, pauses, checkpoint_id, runner_id } = experiment;
  const online = runner_id ? await queryClient.fetchQuery(runnersQuery(project_id)) : [];
  const runner = online.find(({ id }) => id === runner_id);
  // A new command may start other code, so only what the same runner runs is counted as a repeat.
  const repeat_of = runner && hold === experiment.hold ? experiment.id : undefined;
  return createExperiment(parent_id, { label, hold, edits, pauses, checkpoint_id, runner_id: runner?.id, repeat_of });
}
