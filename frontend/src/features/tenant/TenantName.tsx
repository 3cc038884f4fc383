import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { may } from "../../api/roles";
import { renameTenant } from "../../api/tenantChanges";
import { inFormWords } from "../settings/draft";
import { NameFields } from "../settings/NameFields";
import { SettingsForm } from "../settings/SettingsForm";
import { useTenant } from "./useTenant";

export function TenantName() {
  const { tenant } = useTenant();
  const [typed, setTyped] = useState<string | null>(null);
  const save = useMutation({
    mutationFn: (name: string) => renameTenant(tenant.id, name),
    onSuccess: (_, sent) => setTyped((latest) => (latest === sent ? null : latest)),
  });
  const isReadOnly = !may("own_tenant", tenant);

  function discard() {
    setTyped(null);
    save.reset();
  }

  return (
    <SettingsForm
      isReadOnly={isReadOnly}
      isEdited={typed !== null}
      save={save}
      problem={save.error && inFormWords(save.error.message)}
      onSave={() => typed !== null && save.mutate(typed)}
      onDiscard={discard}
    >
      <NameFields name={typed ?? tenant.name} slug={tenant.slug} readOnly={isReadOnly} onChange={setTyped} />
    </SettingsForm>
  );
}
