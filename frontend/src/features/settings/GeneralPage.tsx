import { useMutation, useQueryClient } from "@tanstack/react-query";
import { changeProject, projectsQuery } from "../../api/projects";
import { may } from "../../api/roles";
import { Notice } from "../../ui/Notice";
import { Page, Topic } from "../../ui/Page";
import { useTitle } from "../../ui/useTitle";
import { useDraft } from "../shell/useDraft";
import { useProject } from "../shell/useProject";
import { changeOf, type Draft, fieldsOf, inFormWords } from "./draft";
import styles from "./GeneralPage.module.css";
import { NameFields } from "./NameFields";
import { PriceTable } from "./PriceTable";
import { SettingsForm } from "./SettingsForm";

const NAMES = [
  { field: "conversation_attributes", label: "Conversation", example: "app.ticket_id" },
  { field: "user_attributes", label: "End user", example: "metadata.customer_id" },
] as const;

export function GeneralPage() {
  const { project } = useProject();
  const queryClient = useQueryClient();
  const { draft, setDraft, dropDraft } = useDraft<Draft>(`settings ${project.id}`);
  const edit = (change: Draft) => setDraft({ ...draft, ...change });
  const readOnly = !may("manage_project", project);
  const fields = { ...fieldsOf(project), ...(!readOnly && draft) };
  const save = useMutation({
    mutationFn: (sent: Draft) => changeProject(project.id, changeOf(sent)),
    onSuccess: (saved, sent) => {
      queryClient.setQueryData(projectsQuery.queryKey, (all) => all?.map((one) => (one.id === saved.id ? saved : one)));
      dropDraft(sent);
    },
  });
  useTitle("Settings", project.name);

  function discard() {
    dropDraft();
    save.reset();
  }

  return (
    <Page
      title="General"
      lead="What this project is called, and how it reads spans that arrive from now on. What is recorded stays as it is."
    >
      {readOnly && <Notice tone="neutral">Only an admin of {project.tenant.name} can change these.</Notice>}
      <SettingsForm
        saved={
          Object.keys(save.variables ?? {}).join() === "name" ? "Saved." : "Saved. This applies to spans from now on."
        }
        isReadOnly={readOnly}
        isEdited={draft !== undefined}
        save={save}
        problem={save.error && inFormWords(save.error.message)}
        onSave={() => draft && save.mutate(draft)}
        onDiscard={discard}
      >
        <NameFields name={fields.name} slug={project.slug} readOnly={readOnly} onChange={(name) => edit({ name })} />
        <Topic
          title="Attribute names"
          lead={
            <>
              For spans that carry their ids under names of your own. One on each line, tried in order before the
              standard ones, such as <code>session.id</code> and <code>user.id</code>. A dotted name can reach into an
              attribute's JSON.
            </>
          }
        >
          <div className={styles.names}>
            {NAMES.map(({ field, label, example }) => (
              <label key={field} className="field">
                {label}
                <textarea
                  className="input"
                  rows={3}
                  spellCheck={false}
                  placeholder={readOnly ? "None" : `e.g. ${example}`}
                  readOnly={readOnly}
                  value={fields[field]}
                  onChange={({ target }) => edit({ [field]: target.value })}
                />
              </label>
            ))}
          </div>
        </Topic>
        <Topic
          title="Model prices"
          lead={
            <>
              In US dollars per million tokens. They replace the built-in prices, but not a cost that the sender
              reports. A name matches its dated and prefixed forms too; end it with <code>*</code> to match by its
              start.
            </>
          }
        >
          <PriceTable rows={fields.prices} readOnly={readOnly} onChange={(prices) => edit({ prices })} />
        </Topic>
      </SettingsForm>
    </Page>
  );
}
