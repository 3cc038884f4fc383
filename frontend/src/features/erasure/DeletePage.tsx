import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { useNavigate } from "react-router";
import { deleteProject, deleteTenant, type Erasure } from "../../api/erasures";
import { may } from "../../api/roles";
import { paths } from "../../paths";
import { plural } from "../../ui/format";
import { Page, Topic } from "../../ui/Page";
import { useTitle } from "../../ui/useTitle";
import { useProject } from "../shell/useProject";
import { ConfirmDialog } from "./ConfirmDialog";
import styles from "./erasure.module.css";

export function DeletePage() {
  const { project, stats } = useProject();
  const { tenant } = project;
  const recorded = stats ? plural(stats.conversations, "conversation") : "conversations";
  useTitle("Delete", project.name);
  return (
    <Page title="Delete" lead="Neither can be undone. A legal hold prevents both, and each ends with a signed receipt.">
      <Deletion
        noun="project"
        named={project}
        effect={`Removes ${project.name} with its ${recorded}, metrics, saved views, alerts and ingest keys.`}
        refusal={may("manageProject", project) ? null : "Only an admin can."}
        remove={() => deleteProject(project)}
      />
      <Deletion
        noun="tenant"
        named={tenant}
        effect={`Removes ${tenant.name} with all its projects, members and API tokens, and destroys its encryption keys.`}
        refusal={project.role === "owner" ? null : "Only an owner can."}
        remove={() => deleteTenant(tenant)}
      />
    </Page>
  );
}

interface Props {
  noun: string;
  named: { name: string; slug: string };
  effect: string;
  refusal: string | null;
  remove: () => Promise<Erasure>;
}

function Deletion({ noun, named, effect, refusal, remove }: Props) {
  const navigate = useNavigate();
  const [isAsking, setAsking] = useState(false);
  const deletion = useMutation({
    mutationFn: remove,
    onSuccess: ({ id }) => navigate(paths.erasure(id), { replace: true }),
  });

  function ask() {
    deletion.reset();
    setAsking(true);
  }

  return (
    <Topic title={`This ${noun}`}>
      <div className={styles.card}>
        <div className={styles.spread}>
          <p>
            {effect} {refusal}
          </p>
          {refusal === null && (
            <button type="button" className="button" onClick={ask}>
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
          isPending={deletion.isPending}
          error={deletion.error}
          onConfirm={() => deletion.mutate()}
          onClose={() => setAsking(false)}
        >
          <p>{effect} This cannot be undone.</p>
        </ConfirmDialog>
      )}
    </Topic>
  );
}
