import { useState } from "react";
import { useNavigate } from "react-router";
import { deleteProject, deleteTenant, type Erasure } from "../../api/erasures";
import { may } from "../../api/roles";
import type { Project } from "../../api/types";
import { paths } from "../../paths";
import { ConfirmDialog } from "../../ui/ConfirmDialog";
import { plural } from "../../ui/format";
import { Page, Topic } from "../../ui/Page";
import { useTitle } from "../../ui/useTitle";
import { useProject } from "../shell/useProject";
import styles from "./erasure.module.css";

export function DeletePage() {
  const { project, stats } = useProject();
  const recorded = stats ? plural(stats.conversations, "conversation") : "conversations";
  useTitle("Delete", project.name);
  return (
    <Page
      title="Delete"
      lead="Remove this project or its whole tenant for good, with a signed receipt. A legal hold prevents it."
    >
      <Deletion
        noun="project"
        named={project}
        effect={`Removes ${project.name} with its ${recorded}, metrics, saved views, alerts and ingest keys.`}
        refusal={may("manage_project", project) ? null : "Only an admin can."}
        remove={() => deleteProject(project)}
      />
      <TenantDeletion tenant={project.tenant} isAllowed={may("own_tenant", project)} />
    </Page>
  );
}

export function TenantDeletion({
  tenant,
  title,
  isAllowed,
}: {
  tenant: Project["tenant"];
  title?: string;
  isAllowed: boolean;
}) {
  return (
    <Deletion
      noun="tenant"
      title={title}
      named={tenant}
      effect={`Removes ${tenant.name} with all its projects, members and API tokens, and destroys its encryption keys.`}
      refusal={isAllowed ? null : "Only an owner can."}
      remove={() => deleteTenant(tenant)}
    />
  );
}

interface Props {
  noun: string;
  title?: string;
  named: { name: string; slug: string };
  effect: string;
  refusal: string | null;
  remove: () => Promise<Erasure>;
}

function Deletion({ noun, title = `This ${noun}`, named, effect, refusal, remove }: Props) {
  const navigate = useNavigate();
  const [isAsking, setAsking] = useState(false);

  async function begin() {
    await navigate(paths.erasure((await remove()).id), { replace: true });
  }

  return (
    <Topic title={title}>
      <div className={styles.card}>
        <div className={styles.offer}>
          <p>
            {effect} {refusal}
          </p>
          {refusal === null && (
            <button type="button" className="button danger" onClick={() => setAsking(true)}>
              Delete this {noun}
            </button>
          )}
        </div>
      </div>
      {isAsking && (
        <ConfirmDialog
          title={`Delete the ${noun} ${named.name}?`}
          action={`Delete the ${noun}`}
          typed={named.slug}
          onConfirm={begin}
          onClose={() => setAsking(false)}
        >
          <p>{effect} This cannot be undone.</p>
        </ConfirmDialog>
      )}
    </Topic>
  );
}
