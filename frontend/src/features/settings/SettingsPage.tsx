import { useMutation, useQueryClient } from "@tanstack/react-query";
import type { SubmitEvent } from "react";
import { changeProject, projectsQuery } from "../../api/projects";
import { may } from "../../api/roles";
import { Notice } from "../../ui/Notice";
import { Page, Topic } from "../../ui/Page";
import { useTitle } from "../../ui/useTitle";
import { useProject } from "../shell/useProject";
import { changeOf, type Draft, fieldsOf, inFormWords } from "./draft";
import { PriceTable } from "./PriceTable";
import styles from "./SettingsPage.module.css";
import { useDraft } from "./useDraft";

const NAMES = [
  { field: "conversation_attributes", label: "Conversation", example: "app.ticket_id" },
  { field: "user_attributes", label: "End user", example: "metadata.customer_id" },
] as const;

export function SettingsPage() {
  const { project } = useProject();
  const queryClient = useQueryClient();
  const { draft, edit, drop } = useDraft(project.id);
  const readOnly = !may("manageProject", project);
  const fields = { ...fieldsOf(project), ...(!readOnly && draft) };
  const save = useMutation({
    mutationFn: (sent: Draft) => changeProject(project.id, changeOf(sent)),
    onSuccess: (saved, sent) => {
      queryClient.setQueryData(projectsQuery.queryKey, (all) => all?.map((one) => (one.id === saved.id ? saved : one)));
      drop(sent);
    },
  });
  useTitle("Settings", project.name);

  function submit(event: SubmitEvent) {
    event.preventDefault();
    if (draft && !save.isPending) save.mutate(draft);
  }

  function discard() {
    drop(draft);
    save.reset();
  }

  return (
    <Page
      title="Settings"
      lead="How this project reads its spans. Changes apply to spans that arrive afterwards; what is recorded stays as it is."
    >
      {readOnly && <Notice tone="neutral">Only an admin of {project.tenant.name} can change these.</Notice>}
      <form className={styles.form} onSubmit={submit} autoComplete="off">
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
        {!readOnly && (
          <footer className={styles.actions}>
            {save.error && (
              <Notice tone="danger" role="alert">
                <strong>Not saved.</strong> {inFormWords(save.error.message)}
              </Notice>
            )}
            <div>
              <button type="submit" className="button primary" aria-disabled={!draft || save.isPending}>
                Save changes
              </button>
              {draft && (
                <button type="button" className="button" onClick={discard}>
                  Discard
                </button>
              )}
              <p role="status">
                {draft ? "Unsaved changes" : save.isSuccess && "Saved. This applies to spans from now on."}
              </p>
            </div>
          </footer>
        )}
      </form>
    </Page>
  );
}
