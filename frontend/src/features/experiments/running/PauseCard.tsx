import { useMutation } from "@tanstack/react-query";
import { Play } from "lucide-react";
import { type SubmitEvent, useState } from "react";
import { type Decision, decidePause, type Pause } from "../../../api/experiments";
import { may } from "../../../api/roles";
import { ErrorNotice } from "../../../ui/ErrorNotice";
import { Segments } from "../../../ui/Segments";
import { useProject } from "../../shell/useProject";
import { Card, Section } from "../../step/Section";
import { changeOf, type Part, readOutput, type StepDraft, stepDraft } from "../editing/drafts";
import { StepEditor } from "../editing/StepEditor";
import { stepInWords } from "../StepTitle";
import { ExactValue } from "./ExactValue";
import { type OnParent, ParentStep } from "./ParentStep";
import { RequestValue } from "./RequestValue";
import styles from "./running.module.css";

type Choice = Part | "keep" | "skip";

const EFFECTS = {
  keep: "The agent gets the recorded value.",
  output: "The agent gets this, and the call is not made.",
  messages: "These are sent to the model, which answers live.",
  skip: "The call is not made, and the agent gets an empty result.",
};

/** Throws a Mistake. */
function decisionOf(choice: Choice, draft: StepDraft, willRunLive: boolean): Decision {
  if (choice === "keep" || choice === "skip") return { action: choice };
  // Even as recorded, an output stands in for a call that keeping would really make.
  const change = choice === "output" && willRunLive ? { output: readOutput(draft) } : changeOf(draft, choice);
  return change ? { action: "edit", ...change } : { action: "keep" };
}

export function PauseCard({ pause, ...parent }: OnParent & { pause: Pause }) {
  const { event_id, kind, input, output, will_run_live } = pause;
  const mayDecide = may("experiment", useProject().project);
  return (
    <section className={styles.pause} aria-label={`Paused at ${stepInWords(parent.outline.stepOf.get(event_id))}`}>
      <h2 className={styles.row}>
        <ParentStep {...parent} eventId={event_id} />
        <span className="badge" data-tone={will_run_live ? "warning" : "neutral"}>
          {will_run_live ? "Runs live if kept" : "Not run if kept"}
        </span>
      </h2>
      <div className={styles.values}>
        <Section title="The call, as made now">
          <Card>{kind === "llm.call" ? <RequestValue value={input} /> : <ExactValue value={input} />}</Card>
        </Section>
        <Section title="The recorded value">
          <Card>
            <ExactValue value={output} kind={kind} />
          </Card>
        </Section>
      </div>
      {mayDecide ? <Deciding pause={pause} /> : <p className="faint">A member can keep, edit or skip it.</p>}
    </section>
  );
}

function Deciding({ pause }: { pause: Pause }) {
  const [choice, setChoice] = useState<Choice>("keep");
  const [draft, setDraft] = useState(() => stepDraft(pause.kind, pause));
  const { mutate, isPending, error } = useMutation({
    mutationFn: async () => decidePause(pause, decisionOf(choice, draft, pause.will_run_live)),
  });

  function submit(event: SubmitEvent) {
    event.preventDefault();
    if (!isPending) mutate();
  }

  return (
    <form className={styles.stack} onSubmit={submit} autoComplete="off">
      <Segments
        label="What to do at this pause"
        choices={{
          keep: "Keep",
          output: "calls" in draft.output ? "Edit the answer" : "Edit the output",
          messages: draft.request !== null && "Edit the messages",
          skip: "Skip",
        }}
        chosen={choice}
        onChoose={setChoice}
      />
      {(choice === "output" || choice === "messages") && <StepEditor draft={draft} part={choice} onChange={setDraft} />}
      <ErrorNotice error={error} />
      <footer className={styles.row}>
        <p>{choice === "keep" && pause.will_run_live ? "The call is really made, as it is." : EFFECTS[choice]}</p>
        <button type="submit" className="button primary" aria-disabled={isPending}>
          <Play /> Continue
        </button>
      </footer>
    </form>
  );
}
