import { type ReactNode, use } from "react";
import { Link, useLocation } from "react-router";
import { paths } from "../../paths";
import { KindIcon } from "../../ui/KindIcon";
import { stepInWords } from "../experiments/StepTitle";
import { useProject } from "../shell/useProject";
import styles from "./StepLink.module.css";
import { Surroundings } from "./surroundings";
import type { View } from "./views";

interface Props {
  eventId: string;
  /** Only where the step may be in another conversation. */
  conversationId?: string;
  tab?: View;
  /** By default, the step's number and name. */
  children?: ReactNode;
}

/** Unlike stepping, following one of these adds to the history, so that Back retraces a trail of causes. */
export function StepLink({ eventId, conversationId, tab = "overview", children }: Props) {
  const here = use(Surroundings);
  const { project } = useProject();
  const { state } = useLocation();
  if (conversationId && conversationId !== here.conversationId) {
    return (
      <Link className={styles.link} to={paths.step(project.id, conversationId, eventId)}>
        <span>{children}</span>
      </Link>
    );
  }
  const step = here.stepOf.get(eventId);
  // The player keeps whatever a link leaves out. So Context, where it falls back, stays chosen for the next model call.
  const keepsTab = tab === "overview" && step && step.event.kind !== "llm.call";
  const address = new URLSearchParams({ step: eventId, ...(!keepsTab && { tab }) });
  const name = step ? stepInWords(step) : "Go to the step";
  return (
    <Link className={styles.link} to={{ search: `?${address}` }} state={state}>
      {step && !children && <KindIcon kind={step.event.kind} />}
      <span>{children ?? name}</span>
    </Link>
  );
}
