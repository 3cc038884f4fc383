import { useMutation, useQuery } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { upstreamsQuery } from "../../../api/again";
import { type Failure, LIMITS, markFailure, withdrawFailure } from "../../../api/failures";
import type { Conversation } from "../../../api/types";
import { ErrorNotice } from "../../../ui/ErrorNotice";
import { FormDialog } from "../../../ui/FormDialog";
import { Select } from "../../../ui/Select";
import { routeTo } from "../../again/upstreams";
import { ProbabilisticBadge } from "../Badges";
import { PassesAlready } from "../PassesAlready";
import { LineField, ProseField } from "../TextField";
import { type Draft, EMPTY_DRAFT, refusalInWords, type Sort, validatorOf } from "./draft";
import { JudgeFields } from "./JudgeFields";
import styles from "./marking.module.css";
import { Predicates } from "./Predicates";

const SORTS: Record<Sort, { title: string; note: ReactNode }> = {
  none: {
    title: "None",
    note: "A run is then only evidence, until someone gives it a verdict or a test command’s exit code.",
  },
  predicates: {
    title: "Predicates on the recording",
    note: "Playhead checks each run as it ends. All of them must hold.",
  },
  command: {
    title: "A test command",
    note: (
      <>
        Its exit code decides. Commands are given only on your own machine, with <code>--check</code>: what you write
        here is shown, and never run.
      </>
    ),
  },
  person: { title: "A person’s verdict", note: "A member reads each run, and says whether it passes." },
  judge: {
    title: "A model as judge (probabilistic)",
    note: (
      <>
        <ProbabilisticBadge /> A model can be wrong. It is sent a run’s transcript when someone asks, with their key.
      </>
    ),
  },
};

export default function MarkDialog({ conversation, onClose }: { conversation: Conversation; onClose: () => void }) {
  const [expected, setExpected] = useState("");
  const [typed, setDraft] = useState(EMPTY_DRAFT);
  const [doubtful, setDoubtful] = useState<Failure | null>(null);
  const upstreams = useQuery({ ...upstreamsQuery(conversation.project_id), enabled: typed.sort === "judge" });
  const judge = typed.judge.upstream ? typed.judge : { ...typed.judge, ...routeTo(upstreams.data?.[0] ?? "", "chat") };
  const draft = { ...typed, judge };
  const change = (fields: Partial<Draft>) => setDraft({ ...typed, ...fields });

  const mark = useMutation({
    mutationFn: async () => {
      if (draft.sort === "judge" && !judge.upstream)
        throw new Error("A judge needs an upstream. Choose another validator.");
      return markFailure(conversation, { expected, validator: validatorOf(draft) });
    },
  });
  const undo = useMutation({ mutationFn: withdrawFailure, onSuccess: () => setDoubtful(null) });
  const action = {
    label: "Mark as failed",
    isPending: mark.isPending,
    error: mark.error && new Error(refusalInWords(mark.error.message)),
    run: (close: () => void) =>
      mark.mutate(undefined, {
        onSuccess: (failure) => (failure.original?.outcome === "pass" ? setDoubtful(failure) : close()),
      }),
  };

  if (doubtful) {
    return (
      <FormDialog title="Marked as failed" isNarrow onClose={onClose}>
        <PassesAlready failure={doubtful} />
        <button
          type="button"
          className={`button ${styles.add}`}
          disabled={undo.isPending}
          onClick={() => undo.mutate(doubtful)}
        >
          Withdraw it and change the validator
        </button>
        <ErrorNotice error={undo.error} />
      </FormDialog>
    );
  }
  return (
    <FormDialog title="Mark as failed" isNarrow action={action} onClose={onClose}>
      <ProseField
        label="Expected outcome"
        value={expected}
        onChange={setExpected}
        attributes={{
          autoFocus: undo.isSuccess,
          required: true,
          maxLength: LIMITS.text,
          placeholder: "What should the agent have said or done?",
        }}
      />
      <div className={styles.sort}>
        <Select label="Validator" value={draft.sort} onChange={(sort) => change({ sort: sort as Sort })}>
          {Object.entries(SORTS).map(([sort, { title }]) => (
            <option key={sort} value={sort}>
              {title}
            </option>
          ))}
        </Select>
        <p className="faint">{SORTS[draft.sort].note}</p>
      </div>
      {draft.sort === "predicates" && (
        <Predicates
          conversationId={conversation.id}
          predicates={draft.predicates}
          onChange={(predicates) => change({ predicates })}
        />
      )}
      {draft.sort === "command" && (
        <LineField
          label="Description (optional)"
          value={draft.description}
          onChange={(description) => change({ description })}
          attributes={{ maxLength: LIMITS.command, placeholder: "The tests in tests/test_returns.py" }}
        />
      )}
      {draft.sort === "judge" && (
        <JudgeFields upstreams={upstreams} judge={judge} onChange={(judge) => change({ judge })} />
      )}
      <p className={styles.terms}>
        This keeps the conversation past retention, but not past erasure. A failure cannot be edited, only withdrawn.
      </p>
    </FormDialog>
  );
}
