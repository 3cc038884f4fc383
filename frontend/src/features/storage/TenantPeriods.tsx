import { useState } from "react";
import { changeTenant, previewTenantRetention, type TenantChange } from "../../api/storage";
import type { Project } from "../../api/types";
import { Topic } from "../../ui/Page";
import { PeriodField } from "../../ui/PeriodField";
import { isShorter } from "../../ui/period";
import { Fields } from "../settings/SettingsForm";
import { PeriodsForm } from "./PeriodsForm";
import { describeChange } from "./wording";

const PERIODS = [
  {
    field: "retention_seconds",
    label: "Default for conversations",
    hint: "For each project that has no period of its own.",
    kept: "Conversations of the projects that follow the default",
  },
  {
    field: "metrics_retention_seconds",
    label: "Keep metrics for",
    hint: "Counts, tokens, cost and latency, so that trends outlive the conversations.",
    kept: "Metrics of all projects",
  },
] as const;

export function TenantPeriods({ tenant, isReadOnly }: { tenant: Project["tenant"]; isReadOnly: boolean }) {
  const [edits, setEdits] = useState<TenantChange>({});
  const draft = { ...tenant, ...edits };
  const shortened = PERIODS.filter(({ field }) => isShorter(draft[field], tenant[field]));
  const shortening = {
    changes: shortened.map(({ field, kept }) => describeChange(kept, tenant[field], draft[field])),
    preview: (signal: AbortSignal) => previewTenantRetention(tenant.id, edits, signal),
  };
  return (
    <PeriodsForm
      action="Save for the tenant"
      isReadOnly={isReadOnly}
      isEdited={Object.keys(edits).length > 0}
      shortening={shortened.length > 0 ? shortening : null}
      send={() => changeTenant(tenant.id, edits)}
      dropEdits={() => setEdits({})}
    >
      <Topic
        title="The tenant"
        lead={`These reach every project of ${tenant.name}${isReadOnly ? ", so only an admin of the whole tenant can change them" : ""}.`}
      >
        <Fields>
          {PERIODS.map(({ field, label, hint }) => (
            <PeriodField
              key={field}
              label={label}
              hint={hint}
              endless="forever"
              seconds={draft[field]}
              disabled={isReadOnly}
              onChange={(seconds) => setEdits({ ...edits, [field]: seconds })}
            />
          ))}
        </Fields>
      </Topic>
    </PeriodsForm>
  );
}
