import { useMutation, useQuery, useQueryClient } from "@tanstack/react-query";
import { useMemo, useState } from "react";
import { type Rules, rulesQuery, saveRules } from "../../api/redaction";
import { may } from "../../api/roles";
import { Notice } from "../../ui/Notice";
import { Page } from "../../ui/Page";
import { Loading } from "../../ui/Placeholder";
import { RequestFailed } from "../../ui/RequestFailed";
import { useTitle } from "../../ui/useTitle";
import { SettingsForm } from "../settings/SettingsForm";
import { useProject } from "../shell/useProject";
import { type Draft, draftOf, inFormWords, rulesOf } from "./draft";
import { Preview } from "./Preview";
import { RuleFields } from "./RuleFields";

export function RedactionPage() {
  const { project } = useProject();
  const allowed = may("manage_project", project);
  const { data, error, refetch } = useQuery({ ...rulesQuery(project.id), enabled: allowed });
  useTitle("Redaction", project.name);

  function content() {
    if (!allowed) return <Notice tone="neutral">Only an admin of {project.tenant.name} can see these rules.</Notice>;
    if (data) return <Editor key={project.id} projectId={project.id} saved={data} />;
    return error ? <RequestFailed error={error} what="The rules" onRetry={() => void refetch()} /> : <Loading />;
  }

  return (
    <Page
      title="Redaction"
      lead="Replace sensitive values before they are stored. Rules apply to spans indexed afterwards and cannot be undone; what is already recorded stays as it is."
    >
      {content()}
    </Page>
  );
}

function Editor({ projectId, saved }: { projectId: string; saved: Rules }) {
  const queryClient = useQueryClient();
  const [edited, setEdited] = useState<Draft | null>(null);
  const draft = useMemo(() => edited ?? draftOf(saved), [edited, saved]);
  const save = useMutation({
    mutationFn: (sent: Draft) => saveRules(projectId, rulesOf(sent)),
    onSuccess: (rules, sent) => {
      queryClient.setQueryData(rulesQuery(projectId).queryKey, rules);
      setEdited((now) => (now === sent ? null : now));
    },
  });

  function change(next: Draft | null) {
    setEdited(next);
    if (save.isError) save.reset();
  }

  return (
    <SettingsForm
      action="Save rules"
      saved="Saved. This applies from now on."
      isEdited={edited !== null}
      save={save}
      problem={save.error && inFormWords(save.error.message, rulesOf(draft))}
      onSave={() => save.mutate(draft)}
      onDiscard={() => change(null)}
    >
      <RuleFields draft={draft} edit={(fields) => change({ ...draft, ...fields })} />
      <Preview projectId={projectId} draft={draft} />
    </SettingsForm>
  );
}
