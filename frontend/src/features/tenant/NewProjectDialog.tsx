import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { useNavigate } from "react-router";
import { createProject } from "../../api/tenantChanges";
import { paths } from "../../paths";
import { FormDialog } from "../../ui/FormDialog";
import { MAX_SLUG_LENGTH, slugOf } from "./slug";
import { useTenant } from "./useTenant";

export function NewProjectDialog({ onClose }: { onClose: () => void }) {
  const { tenant } = useTenant();
  const navigate = useNavigate();
  const [name, setName] = useState("");
  const [typedSlug, setTypedSlug] = useState<string | null>(null);
  const slug = typedSlug ?? slugOf(name);
  const { mutate, isPending, error } = useMutation({ mutationFn: () => createProject(tenant.id, { name, slug }) });
  // Replacing, or going back would open this dialog again.
  const run = () => mutate(undefined, { onSuccess: ({ id }) => navigate(paths.connect(id), { replace: true }) });

  return (
    <FormDialog
      isNarrow
      title={`New project in ${tenant.name}`}
      action={{ label: "Create project", isPending, error, run }}
      onClose={onClose}
    >
      <label className="field">
        Name
        <input
          className="input"
          required
          maxLength={100}
          placeholder="e.g. Support agent"
          value={name}
          onChange={({ target }) => setName(target.value)}
        />
      </label>
      <label className="field">
        Slug
        <input
          className="input"
          required
          maxLength={MAX_SLUG_LENGTH}
          pattern="[\w\-]+"
          title="Letters, digits, hyphens and underscores"
          autoCapitalize="none"
          spellCheck={false}
          value={slug}
          onChange={({ target }) => setTypedSlug(target.value)}
        />
      </label>
      <p className="faint">Commands name a project by its slug. The name can change later, but the slug cannot.</p>
    </FormDialog>
  );
}
