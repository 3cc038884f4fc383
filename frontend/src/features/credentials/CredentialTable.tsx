import { type ReactNode, useState } from "react";
import type { IngestKey } from "../../api/credentials";
import { Ago } from "../../ui/Ago";
import { ConfirmDialog } from "../../ui/ConfirmDialog";
import { DataTable } from "../../ui/DataTable";
import { Expiry } from "./Expiry";

interface Props<Row> {
  noun: string;
  rows: Row[];
  /** Between the name and the times, which keys and tokens share. */
  columns: Record<string, (row: Row) => ReactNode>;
  madeBy?: (row: Row) => string;
  /** What revoking one does. */
  consequence: string;
  mayRevoke?: (row: Row) => boolean;
  revoke: (row: Row) => Promise<unknown>;
}

export function CredentialTable<Row extends IngestKey>(props: Props<Row>) {
  const { noun, rows, columns, madeBy, consequence, mayRevoke = () => true, revoke } = props;
  const [revoking, setRevoking] = useState<Row | null>(null);
  return (
    <>
      <DataTable<Row>
        label={`${noun}s`}
        rows={rows}
        none={`No ${noun}s yet.`}
        columns={{
          name: (row) => (
            <>
              <strong>{row.name}</strong>
              <small>
                <code>{row.hint}…</code>
                {madeBy && ` by ${madeBy(row)}`}
              </small>
            </>
          ),
          ...columns,
          last_used: ({ last_used_at }) =>
            last_used_at ? <Ago time={last_used_at} /> : <span className="faint">Never</span>,
          expires: ({ expires_at }) => <Expiry time={expires_at} />,
        }}
        actions={(row) =>
          mayRevoke(row) && (
            <button
              type="button"
              className="button small"
              aria-label={`Revoke ${row.name}`}
              onClick={() => setRevoking(row)}
            >
              Revoke
            </button>
          )
        }
      />
      {revoking && (
        <ConfirmDialog
          title={`Revoke ${revoking.name}?`}
          action={`Revoke ${noun}`}
          onConfirm={() => revoke(revoking)}
          onClose={() => setRevoking(null)}
        >
          <p>{consequence} This cannot be undone.</p>
        </ConfirmDialog>
      )}
    </>
  );
}
