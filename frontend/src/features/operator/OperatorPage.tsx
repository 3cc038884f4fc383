import { useQuery } from "@tanstack/react-query";
import { Plus } from "lucide-react";
import { useState } from "react";
import { type HostedTenant, hostedTenantsQuery } from "../../api/operator";
import { Notice } from "../../ui/Notice";
import { Page } from "../../ui/Page";
import { Loading } from "../../ui/Placeholder";
import { RequestFailed } from "../../ui/RequestFailed";
import { useTitle } from "../../ui/useTitle";
import { warningsOf } from "../quotas/warnings";
import { InviteOwnerDialog } from "./InviteOwnerDialog";
import { NewTenantDialog } from "./NewTenantDialog";
import styles from "./Operator.module.css";
import { QuotasDialog } from "./QuotasDialog";
import { TenantTable } from "./TenantTable";

const FEW = 8;

type Dialog = { name: "new" } | { name: "quotas" | "invite"; tenant: HostedTenant };

export function OperatorPage() {
  const { data: tenants, error, refetch } = useQuery(hostedTenantsQuery);
  const [dialog, setDialog] = useState<Dialog | null>(null);
  const [filter, setFilter] = useState("");
  useTitle("All tenants");
  if (!tenants) return error ? <RequestFailed error={error} what="Tenants" onRetry={refetch} /> : <Loading />;

  const wanted = filter.trim().toLowerCase();
  const needsCare = ({ usage }: HostedTenant) => Number(warningsOf(usage).length > 0);
  const shown = tenants
    .filter(({ name, slug }) => `${name} ${slug}`.toLowerCase().includes(wanted))
    .sort((a, b) => needsCare(b) - needsCare(a));
  const close = () => setDialog(null);
  const create = (
    <button type="button" className="button primary" onClick={() => setDialog({ name: "new" })}>
      <Plus /> New tenant
    </button>
  );
  return (
    <Page
      title="All tenants"
      lead="As an operator of this server, you create tenants and set their quotas. Only their members see what they record."
      action={create}
    >
      {error && (
        <Notice tone="warning" role="status">
          <strong>This list is not being updated.</strong> {error.message}
        </Notice>
      )}
      {(tenants.length > FEW || filter) && (
        <input
          className={`input ${styles.filter}`}
          type="search"
          aria-label="Filter tenants"
          placeholder="Filter by name or slug"
          value={filter}
          onChange={({ target }) => setFilter(target.value)}
        />
      )}
      <TenantTable
        tenants={shown}
        none={wanted ? "No tenant has that in its name or slug." : "No tenants yet."}
        onQuotas={(tenant) => setDialog({ name: "quotas", tenant })}
        onInvite={(tenant) => setDialog({ name: "invite", tenant })}
      />
      {dialog?.name === "new" && <NewTenantDialog onClose={close} />}
      {dialog?.name === "quotas" && <QuotasDialog tenant={dialog.tenant} onClose={close} />}
      {dialog?.name === "invite" && <InviteOwnerDialog tenant={dialog.tenant} onClose={close} />}
    </Page>
  );
}
