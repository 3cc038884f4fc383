import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { createTenant } from "../../api/operator";
import { FormDialog } from "../../ui/FormDialog";
import { NameField } from "../../ui/NameField";
import { EmailField } from "../members/EmailField";
import { InvitationLink } from "../members/InvitationLink";
import { SlugField } from "../tenant/SlugField";
import { slugOf } from "../tenant/slug";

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
      <NameField name={name} onChange={setName} example="Acme" />
      <SlugField label="Slug" slug={slug} onChange={setTypedSlug} />
      <SlugField label="First project" slug={project_slug} onChange={setProjectSlug} />
      <EmailField label="First owner's email address" email={owner_email} onChange={setEmail} />
      <p className="faint">They get an invitation, and then invite everyone else. You do not become a member.</p>
    </FormDialog>
  );
}
