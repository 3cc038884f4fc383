import { Link } from "react-router";
import type { Experiment } from "../../../api/experiments";
import { paths } from "../../../paths";
import type { Outline } from "../../replay/outline";
import { StepTitle } from "../StepTitle";
import styles from "./running.module.css";

export interface OnParent {
  experiment: Experiment;
  /** The parent's. */
  outline: Outline;
}

export function ParentStep({ experiment, outline, eventId }: OnParent & { eventId: string }) {
  const address = paths.step(experiment.project_id, experiment.parent_id, eventId);
  return (
    <Link className={styles.step} to={address}>
      <StepTitle step={outline.stepOf.get(eventId)} />
    </Link>
  );
}
