import { may } from "../../api/roles";
import { Page } from "../../ui/Page";
import { TenantDeletion } from "../erasure/DeletePage";
import { KeyRotation } from "../keys/KeyRotation";
import { TenantQuotas } from "../quotas/TenantQuotas";
import { Leave } from "./Leave";
import { TenantName } from "./TenantName";
import { useTenant } from "./useTenant";

export function TenantPage() {
  const { tenant } = useTenant();
  return (
    <Page title={tenant.name} lead="A tenant has its own projects, members and encryption keys.">
      <TenantName />
      {may("manage_tenant", tenant) && <TenantQuotas tenantId={tenant.id} />}
      {may("own_tenant", tenant) && <KeyRotation tenantId={tenant.id} />}
      <Leave />
      {may("own_tenant", tenant) && <TenantDeletion tenant={tenant} title="Deletion" isAllowed />}
    </Page>
  );
}
