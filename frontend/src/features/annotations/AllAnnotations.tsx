import { Link, useLocation } from "react-router";
import { KindIcon } from "../../ui/KindIcon";
import { stepInWords } from "../experiments/StepTitle";
import type { Outline } from "../replay/outline";
import styles from "./annotations.module.css";
import { Notes } from "./Notes";
import { ScoreList } from "./ScoreList";

interface Props {
  conversationId: string;
  outline: Outline;
  onLeave: () => void;
}

/** Those of the conversation and of all its steps. `onLeave` is called when a link to a step is followed. */
export function AllAnnotations({ conversationId, outline, onLeave }: Props) {
  const { search, hash, state } = useLocation();

  function linkTo(eventId: string) {
    const step = outline.stepOf.get(eventId);
    const address = new URLSearchParams(search);
    address.set("step", eventId);
    address.set("tab", "notes");
    return (
      <Link to={{ search: `?${address}`, hash }} replace state={state} className={styles.place} onClick={onLeave}>
        {step && <KindIcon kind={step.event.kind} />}
        <span className="one-line">{step ? stepInWords(step) : "Go to its step"}</span>
      </Link>
    );
  }

  return (
    <div className={styles.all}>
      <Notes conversationId={conversationId} eventId={null} linkTo={linkTo} />
      <ScoreList conversationId={conversationId} eventId={null} linkTo={linkTo} />
    </div>
  );
}
