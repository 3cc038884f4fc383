import { useMutation } from "@tanstack/react-query";
import { useId, useState } from "react";
import { type HostedTenant, setQuotas } from "../../api/operator";
import { FormDialog } from "../../ui/FormDialog";
import { formatBytes, formatCount } from "../../ui/format";
import { Notice } from "../../ui/Notice";
import { changesOf, type Entry, entryOf, type QuotaName, UNITS, type Unit } from "./draft";
import styles from "./Operator.module.css";

const MOST = { perSecond: 1_000_000, bytes: 2 ** 50 };

export function QuotasDialog({ tenant, onClose }: { tenant: HostedTenant; onClose: () => void }) {
  const [edited, setEdited] = useState<Partial<Record<QuotaName, Entry>>>({});
  const changes = changesOf(edited);
  const { mutate, isPending, error } = useMutation({ mutationFn: () => setQuotas(tenant.id, changes) });
  const { chosen_quotas: chosen, quotas, usage } = tenant;
  const field = (name: QuotaName) => ({
    entry: edited[name] ?? entryOf(name, chosen[name]),
    onChange: (entry: Entry) => setEdited({ ...edited, [name]: entry }),
  });
  // The default is known only while it is what holds.
  const byDefault = (name: QuotaName, shown: string) => (chosen[name] === null ? `Default: ${shown}` : "Default");

  return (
    <FormDialog
      isNarrow
      title={`Quotas of ${tenant.name}`}
      action={{ label: "Save quotas", isPending, error, run: (close) => mutate(undefined, { onSuccess: close }) }}
      onClose={onClose}
    >
      <QuotaField
        label="Storage"
        hint={`Past this, nothing new is recorded. It uses ${formatBytes(usage.storage_bytes)} now.`}
        placeholder="No limit"
        {...field("storage_bytes")}
      />
      {(changes.storage_bytes ?? Number.POSITIVE_INFINITY) <= usage.storage_bytes && (
        <Notice tone="warning" role="status">
          It already uses that much, so its spans will be refused at once. Nothing is deleted.
        </Notice>
      )}
      <QuotaField
        label="Backlog"
        hint="How much may wait to be indexed, compressed."
        placeholder={byDefault("backlog_bytes", formatBytes(quotas.backlog_bytes))}
        {...field("backlog_bytes")}
      />
      <QuotaField
        label="Ingest rate"
        noun="spans"
        hint="A minute's worth may come at once."
        placeholder="No limit"
        {...field("ingest_spans_per_second")}
      />
      <QuotaField
        label="API rate"
        noun="requests"
        hint="Of all its API tokens together."
        placeholder={byDefault("api_requests_per_second", formatCount(quotas.api_requests_per_second))}
        {...field("api_requests_per_second")}
      />
    </FormDialog>
  );
}

interface FieldProps {
  label: string;
  /** What a rate counts. */
  noun?: string;
  hint: string;
  placeholder: string;
  entry: Entry;
  onChange: (entry: Entry) => void;
}

function QuotaField({ label, noun, hint, placeholder, entry: { amount, unit }, onChange }: FieldProps) {
  const id = useId();
  return (
    <div className={styles.quota}>
      <label htmlFor={id}>{label}</label>
      <input
        id={id}
        className="input"
        type="number"
        aria-describedby={`${id}-unit ${id}-hint`}
        {...(unit ? { min: 0, max: MOST.bytes / UNITS[unit], step: "any" } : { min: 1, max: MOST.perSecond })}
        placeholder={placeholder}
        value={amount}
        onChange={({ target }) => onChange({ amount: target.value, unit })}
      />
      {unit ? (
        <select
          id={`${id}-unit`}
          className="input"
          aria-label={`${label}: unit`}
          value={unit}
          onChange={({ target }) => onChange({ amount, unit: target.value as Unit })}
        >
          {Object.keys(UNITS).map((each) => (
            <option key={each}>{each}</option>
          ))}
        </select>
      ) : (
        <span id={`${id}-unit`}>{noun} a second</span>
      )}
      <p id={`${id}-hint`} className="faint">
        {hint}
      </p>
    </div>
  );
}
