import { useMutation, useQueryClient } from "@tanstack/react-query";
import { useState } from "react";
import { type RecordingPolicy, recordingPolicyQuery, setRecordingPolicy } from "../../api/recordingPolicy";
import { may } from "../../api/roles";
import { formatMinute } from "../../ui/format";
import { Notice } from "../../ui/Notice";
import { PeriodField } from "../../ui/PeriodField";
import { UNIT_SECONDS } from "../../ui/period";
import { Fields, SettingsForm, Switch } from "../settings/SettingsForm";
import { useProject } from "../shell/useProject";
import { Preview } from "./Preview";
import styles from "./RecordingPage.module.css";

const LONGEST_GRACE_SECONDS = 365 * UNIT_SECONDS.day;

interface Draft {
  isSelective: boolean;
  percent: string;
  graceSeconds: number;
}

function draftOf({ is_selective, sampled_share, grace_seconds }: RecordingPolicy): Draft {
  const percent = String(Number((100 * sampled_share).toPrecision(12)));
  return { isSelective: is_selective, percent, graceSeconds: grace_seconds };
}

export function PolicyForm({ policy }: { policy: RecordingPolicy }) {
  const { project } = useProject();
  const queryClient = useQueryClient();
  const isAdmin = may("manage_project", project);
  const [edits, setEdits] = useState<Partial<Draft> | null>(null);
  const { isSelective, percent, graceSeconds } = { ...draftOf(policy), ...edits };
  const share = percent === "" ? Number.NaN : Number(percent) / 100;
  const edit = (change: Partial<Draft>) => setEdits({ ...edits, ...change });
  const save = useMutation({
    mutationFn: () =>
      setRecordingPolicy(project.id, { is_selective: isSelective, sampled_share: share, grace_seconds: graceSeconds }),
    onSuccess: (saved) => {
      queryClient.setQueryData(recordingPolicyQuery(project.id).queryKey, saved);
      setEdits(null);
    },
  });

  function discard() {
    setEdits(null);
    save.reset();
  }

  return (
    <SettingsForm
      isReadOnly={!isAdmin}
      isEdited={edits !== null}
      save={save}
      problem={save.error?.message}
      onSave={() => save.mutate()}
      onDiscard={discard}
    >
      <Switch
        label="Record selectively"
        isOn={isSelective}
        disabled={!isAdmin}
        onChange={(isSelective) => edit({ isSelective })}
      />
      <Fields>
        <div className={styles.share}>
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
        <PeriodField
          label="Grace period"
          hint="Counted from a conversation’s last span. A complaint in this time saves all of it."
          seconds={graceSeconds}
          longestSeconds={LONGEST_GRACE_SECONDS}
          disabled={!isAdmin}
          onChange={(seconds) => edit({ graceSeconds: seconds ?? graceSeconds })}
        />
      </Fields>
      {isAdmin && share >= 0 && share <= 1 && <Preview projectId={project.id} share={share} />}
      {isSelective && (
        <Notice tone="info">
          It applies to conversations that begin after{" "}
          {policy.applies_since ? formatMinute(policy.applies_since) : "you save"}. Earlier ones keep their payloads.
          Payloads that it removes cannot be brought back.
        </Notice>
      )}
    </SettingsForm>
  );
}
