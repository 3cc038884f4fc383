import { useState } from "react";
import { changeProject } from "../../api/projects";
import { previewProjectRetention } from "../../api/storage";
import type { Project } from "../../api/types";
import { Topic } from "../../ui/Page";
import { PeriodField } from "../../ui/PeriodField";
import { formatPeriod, isShorter } from "../../ui/period";
import { Fields, Switch } from "../settings/SettingsForm";
import { PeriodsForm } from "./PeriodsForm";
import { describeChange } from "./wording";

type Edits = Partial<Pick<Project, "inherits_retention" | "retention_seconds" | "cold_after_seconds">>;

export function ProjectPeriods({ project, isReadOnly }: { project: Project; isReadOnly: boolean }) {
  const [edits, setEdits] = useState<Edits | null>(null);
  const edit = (change: Edits) => setEdits({ ...edits, ...change });
  const draft = { ...project, ...edits };
  const { tenant, inherits_retention, cold_after_seconds } = draft;
  const retention_seconds = inherits_retention ? tenant.retention_seconds : draft.retention_seconds;
  const shortening = {
    changes: [describeChange(`Conversations of ${project.name}`, project.retention_seconds, retention_seconds)],
    preview: (signal: AbortSignal) => previewProjectRetention(project.id, retention_seconds, signal),
  };

  function send() {
    // Only what was touched: another admin may have lengthened the rest since this page read it.
    const isRetentionEdited = edits?.inherits_retention !== undefined || edits?.retention_seconds !== undefined;
    const retention = inherits_retention ? { inherits_retention } : { retention_seconds };
    return changeProject(project.id, {
      ...(isRetentionEdited && retention),
      cold_after_seconds: edits?.cold_after_seconds,
    });
  }

  return (
    <PeriodsForm
      action="Save for this project"
      isReadOnly={isReadOnly}
      isEdited={edits !== null}
      shortening={isShorter(retention_seconds, project.retention_seconds) ? shortening : null}
      send={send}
      dropEdits={() => setEdits(null)}
    >
      <Topic title="This project">
        <Switch
          label={`Follow the tenant's default (${formatPeriod(tenant.retention_seconds)})`}
          isOn={inherits_retention}
          disabled={isReadOnly}
          onChange={(inherits_retention) => edit({ inherits_retention })}
        />
        <Fields>
          <PeriodField
            label="Keep conversations for"
            hint="Older turns are deleted, unless their conversation is pinned or under legal hold."
            endless="forever"
            seconds={retention_seconds}
            disabled={isReadOnly || inherits_retention}
            onChange={(retention_seconds) => edit({ retention_seconds })}
          />
          <PeriodField
            label="Move to cold storage after"
            hint={
              cold_after_seconds !== null && !isShorter(cold_after_seconds, retention_seconds)
                ? "Turns are deleted by then, so only pinned and held conversations will go cold."
                : "Cold conversations can still be replayed, searched and exported."
            }
            endless="never"
            seconds={cold_after_seconds}
            disabled={isReadOnly}
            onChange={(cold_after_seconds) => edit({ cold_after_seconds })}
          />
        </Fields>
      </Topic>
    </PeriodsForm>
  );
}
