import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { type Experiment, LONGEST_LABEL, relabelExperiment } from "../../../api/experiments";
import { FormDialog } from "../../../ui/FormDialog";

export function Relabel({ experiment }: { experiment: Experiment }) {
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <button type="button" className="button" onClick={() => setOpen(true)}>
        Rename
      </button>
      {isOpen && <RelabelDialog experiment={experiment} onClose={() => setOpen(false)} />}
    </>
  );
}

function RelabelDialog({ experiment, onClose }: { experiment: Experiment; onClose: () => void }) {
  const [label, setLabel] = useState(experiment.label);
  const { mutate, isPending, error } = useMutation({
    mutationFn: () => relabelExperiment(experiment.id, label.trim()),
  });
  return (
    <FormDialog
      title="Rename the branch"
      isNarrow
      action={{ label: "Save", isPending, error, run: (close) => mutate(undefined, { onSuccess: close }) }}
      onClose={onClose}
    >
      <label className="field">
        Label
        <input
          className="input"
          maxLength={LONGEST_LABEL}
          value={label}
          onChange={({ target }) => setLabel(target.value)}
        />
      </label>
    </FormDialog>
  );
}
