import { useMutation, useQueryClient } from "@tanstack/react-query";
import { type SubmitEvent, useState } from "react";
import { type RecordingPolicy, recordingPolicyQuery, setRecordingPolicy } from "../../api/recordingPolicy";
import { may } from "../../api/roles";
import { formatMinute } from "../../ui/format";
import { Notice } from "../../ui/Notice";
import { PeriodField } from "../../ui/PeriodField";
import { useProject } from "../shell/useProject";
import { Preview } from "./Preview";
import styles from "./RecordingPage.module.css";

interface Draft {
  isSelective: boolean;
  percent: string;
  graceSeconds: number | null;
}

function draftOf({ is_selective, sampled_share, grace_seconds }: RecordingPolicy): Draft {
  const percent = String(Number((100 * sampled_share).toPrecision(12)));
  return { isSelective: is_selective, percent, graceSeconds: grace_seconds };
}

export function PolicyForm({ policy }: { policy: RecordingPolicy }) {
  const { project } = useProject();
  const queryClient = useQueryClient();
  const isAdmin = may("manageProject", project);
  const [edits, setEdits] = useState<Partial<Draft> | null>(null);
  const { isSelective, percent, graceSeconds } = { ...draftOf(policy), ...edits };
  const share = percent === "" ? Number.NaN : Number(percent) / 100;
  const edit = (change: Partial<Draft>) => setEdits({ ...edits, ...change });
  const save = useMutation({
    mutationFn: (grace_seconds: number) =>
      setRecordingPolicy(project.id, { is_selective: isSelective, sampled_share: share, grace_seconds }),
    onSuccess: (saved) => {
      queryClient.setQueryData(recordingPolicyQuery(project.id).queryKey, saved);
      setEdits(null);
    },
  });

  function submit(event: SubmitEvent) {
    event.preventDefault();
    if (edits && graceSeconds !== null && !save.isPending) save.mutate(graceSeconds);
  }

  return (
    <form className={styles.policy} onSubmit={submit} autoComplete="off">
      <label className={styles.switch}>
        <input
          type="checkbox"
          checked={isSelective}
          disabled={!isAdmin}
          onChange={({ target }) => edit({ isSelective: target.checked })}
        />
        Record selectively
      </label>
      <div className={styles.fields}>
        <div>
          <label className="field">
            Sampled share, in percent
            <input
              type="number"
              className="input"
              required
              min={0}
              max={100}
              step="any"
              disabled={!isAdmin}
              value={percent}
              onChange={({ target }) => edit({ percent: target.value })}
            />
          </label>
          <p className="faint">Kept in full even if nothing went wrong.</p>
        </div>
        <div>
          <PeriodField
            label="Grace period"
            seconds={graceSeconds}
            disabled={!isAdmin}
            onChange={(seconds) => edit({ graceSeconds: seconds })}
          />
          <p className="faint">Counted from a conversation’s last span. A complaint in this time saves all of it.</p>
        </div>
      </div>
      {isAdmin && share >= 0 && share <= 1 && <Preview projectId={project.id} share={share} />}
      {isSelective && (
        <Notice tone="info">
          It applies to conversations that begin after{" "}
          {policy.applies_since ? formatMinute(policy.applies_since) : "you save"}. Earlier ones keep their payloads.
          Payloads that it removes cannot be brought back.
        </Notice>
      )}
      {save.error && (
        <Notice tone="danger" role="alert">
          <strong>Not saved.</strong> {save.error.message}
        </Notice>
      )}
      {isAdmin && (
        <footer>
          <button type="submit" className="button primary" aria-disabled={!edits || save.isPending}>
            Save changes
          </button>
          <p role="status">{edits ? "Unsaved changes" : save.isSuccess && "Saved."}</p>
        </footer>
      )}
    </form>
  );
}
