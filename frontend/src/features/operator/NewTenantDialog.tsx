import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { createTenant } from "../../api/operator";
import { FormDialog } from "../../ui/FormDialog";
import { InvitationLink } from "../members/InvitationLink";
import { MAX_SLUG_LENGTH, slugOf } from "../tenant/slug";
import { OwnerField } from "./OwnerField";

export function NewTenantDialog({ onClose }: { onClose: () => void }) {
  const [name, setName] = useState("");
  const [typedSlug, setTypedSlug] = useState<string | null>(null);
  const [project_slug, setProjectSlug] = useState("main");
  const [owner_email, setEmail] = useState("");
  const slug = typedSlug ?? slugOf(name);
  const { mutate, isPending, error, data } = useMutation({
    mutationFn: () => createTenant({ name, slug, project_slug, owner_email }),
  });

  if (data) {
    return (
      <FormDialog isNarrow title={`${data.tenant.name} is ready for its owner`} onClose={onClose}>
        <InvitationLink sent={data.invitation} />
      </FormDialog>
    );
  }
  return (
    <FormDialog
      isNarrow
      title="New tenant"
      action={{ label: "Create tenant", isPending, error, run: () => mutate() }}
      onClose={onClose}
    >
      <label className="field">
        Name
        <input
          className="input"
          required
          maxLength={100}
          placeholder="e.g. Acme"
          value={name}
          onChange={({ target }) => setName(target.value)}
        />
      </label>
      <SlugField label="Slug" slug={slug} onChange={setTypedSlug} />
      <SlugField label="First project" slug={project_slug} onChange={setProjectSlug} />
      <OwnerField email={owner_email} onChange={setEmail} />
      <p className="faint">They get an invitation, and then invite everyone else. You do not become a member.</p>
    </FormDialog>
  );
}

function SlugField({ label, slug, onChange }: { label: string; slug: string; onChange: (slug: string) => void }) {
  return (
    <label className="field">
      {label}
      <input
        className="input"
        required
        maxLength={MAX_SLUG_LENGTH}
        pattern="[\w\-]+"
        title="Letters, digits, hyphens and underscores"
        autoCapitalize="none"
        spellCheck={false}
        value={slug}
        onChange={({ target }) => onChange(target.value)}
      />
    </label>
  );
}
