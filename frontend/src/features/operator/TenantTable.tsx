import type { HostedTenant } from "../../api/operator";
import { Ago } from "../../ui/Ago";
import { DataTable } from "../../ui/DataTable";
import { formatBytes, formatCompact, formatCount, plural } from "../../ui/format";
import { Meter } from "../quotas/Meter";
import { type Warning, warningsOf } from "../quotas/warnings";
import styles from "./Operator.module.css";

const IN_SHORT: Record<Warning["code"], string> = {
  storage: "Storage is full",
  nearly_full: "Nearly full",
  backlog: "Backlog was full",
  ingest_rate: "Over its ingest rate",
  api_rate: "Over its API rate",
};

interface Props {
  tenants: HostedTenant[];
  none: string;
  onQuotas: (tenant: HostedTenant) => void;
  onInvite: (tenant: HostedTenant) => void;
}

export function TenantTable({ tenants, none, onQuotas, onInvite }: Props) {
  return (
    <DataTable
      label="Tenants"
      rows={tenants}
      none={none}
      columns={{
        tenant: (tenant) => <Name tenant={tenant} />,
        storage: ({ usage, quotas }) => (
          <>
            <Meter used={usage.storage_bytes} most={quotas.storage_bytes} />
            <small className="numerals">
              {usage.measured_at
                ? `${formatCompact(usage.events)} ${usage.events === 1 ? "step" : "steps"}`
                : "Not measured yet"}
              {usage.backlog_bytes > 0 && ` · ${formatBytes(usage.backlog_bytes)} waiting`}
            </small>
          </>
        ),
        last_span: ({ last_received_at, quotas: { ingest_spans_per_second: rate } }) => (
          <>
            {last_received_at ? <Ago time={last_received_at} /> : <span className="faint">Never</span>}
            {rate !== null && <small className="numerals">Up to {formatCount(rate)} a second</small>}
          </>
        ),
      }}
      actions={(tenant) => (
        <>
          <button
            type="button"
            className="button small"
            aria-label={`Quotas of ${tenant.name}`}
            onClick={() => onQuotas(tenant)}
          >
            Quotas
          </button>
          {!tenant.has_owner && (
            <button
              type="button"
              className="button small"
              aria-label={`Invite owner to ${tenant.name}`}
              onClick={() => onInvite(tenant)}
            >
              Invite owner
            </button>
          )}
        </>
      )}
    />
  );
}

function Name({ tenant }: { tenant: HostedTenant }) {
  return (
    <>
      <strong>{tenant.name}</strong>
      <small>
        {tenant.slug} · {plural(tenant.projects, "project")} · {plural(tenant.members, "member")}
      </small>
      <div className={styles.badges}>
        {!tenant.has_owner && (
          <span className="badge" data-tone={tenant.invitation_expires_at ? "info" : "warning"}>
            {tenant.invitation_expires_at ? "Owner invited" : "No owner"}
          </span>
        )}
        {warningsOf(tenant.usage).map(({ code, tone }) => (
          <span key={code} className="badge" data-tone={tone}>
            {IN_SHORT[code]}
          </span>
        ))}
      </div>
    </>
  );
}
