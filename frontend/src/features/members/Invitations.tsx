import { useState } from "react";
import { type Invitation, type RoleTable, revokeInvitation } from "../../api/members";
import { ConfirmDialog } from "../../ui/ConfirmDialog";
import { DataTable } from "../../ui/DataTable";
import { Topic } from "../../ui/Page";
import { Expiry } from "../credentials/Expiry";
import { useTenant } from "../tenant/useTenant";
import { PlaceSummary } from "./PlaceSummary";
import { mayManage } from "./roleTable";

export function Invitations({ table, invitations }: { table: RoleTable; invitations: Invitation[] }) {
  const { tenant } = useTenant();
  const [revoking, setRevoking] = useState<Invitation | null>(null);
  return (
    <Topic title="Open invitations" lead="If a link is lost, invite the same address again. That replaces the old one.">
      <DataTable
        label="Open invitations"
        rows={invitations}
        none="There are none."
        columns={{
          invited: ({ email, invited_by }) => (
            <>
              <strong>{email}</strong>
              {invited_by && <small>by {invited_by}</small>}
            </>
          ),
          role: (invitation) => <PlaceSummary place={invitation} />,
          expires: ({ expires_at }) => <Expiry time={expires_at} />,
        }}
        actions={(invitation) =>
          mayManage(table, tenant.role, invitation.role) && (
            <button
              type="button"
              className="button small"
              aria-label={`Revoke the invitation of ${invitation.email}`}
              onClick={() => setRevoking(invitation)}
            >
              Revoke
            </button>
          )
        }
      />
      {revoking && (
        <ConfirmDialog
          title={`Revoke the invitation of ${revoking.email}?`}
          action="Revoke invitation"
          onConfirm={() => revokeInvitation(tenant.id, revoking.id)}
          onClose={() => setRevoking(null)}
        >
          <p>Its link stops working at once.</p>
        </ConfirmDialog>
      )}
    </Topic>
  );
}
