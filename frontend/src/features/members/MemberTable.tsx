import { useState } from "react";
import { type Member, type RoleTable, removeMember } from "../../api/members";
import { Ago } from "../../ui/Ago";
import { ConfirmDialog } from "../../ui/ConfirmDialog";
import { DataTable } from "../../ui/DataTable";
import { ResetPasswordDialog } from "../account/ResetPasswordDialog";
import { useTenant } from "../tenant/useTenant";
import { ChangeRoleDialog } from "./ChangeRoleDialog";
import { MemberActions, type Task } from "./MemberActions";
import styles from "./members.module.css";
import { PlaceSummary } from "./PlaceSummary";
import { mayManage } from "./roleTable";

export function MemberTable({ table, members }: { table: RoleTable; members: Member[] }) {
  const { tenant } = useTenant();
  const [open, setOpen] = useState<{ task: Task; member: Member } | null>(null);
  const close = () => setOpen(null);

  return (
    <>
      <DataTable
        label="Members"
        rows={members}
        none="Nobody matches."
        columns={{
          member: ({ email, is_you }) => (
            <span className={styles.who}>
              <strong>{email}</strong> {is_you && <span className="badge">You</span>}
            </span>
          ),
          role: (member) => (
            <>
              <PlaceSummary place={member} />
              {member.is_from_groups && <small>From the provider's groups</small>}
            </>
          ),
          last_login: ({ last_login_at }) =>
            last_login_at ? <Ago time={last_login_at} /> : <span className="faint">Never</span>,
        }}
        actions={(member) =>
          mayManage(table, tenant.role, member.role) && (
            <MemberActions member={member} onChoose={(task) => setOpen({ task, member })} />
          )
        }
      />
      {open?.task === "change" && <ChangeRoleDialog table={table} member={open.member} onClose={close} />}
      {open?.task === "reset" && (
        <ResetPasswordDialog memberId={open.member.id} email={open.member.email} onClose={close} />
      )}
      {open?.task === "remove" && (
        <ConfirmDialog
          title={`Remove ${open.member.email}?`}
          action="Remove member"
          onConfirm={() => removeMember(tenant.id, open.member.id)}
          onClose={close}
        >
          <p>
            They lose access to {tenant.name} at once, and the API tokens and invitations that they made stop working.
          </p>
          {open.member.is_from_groups && (
            <p>Take them out of the group at your sign-on provider too, or their next sign-on brings them back.</p>
          )}
        </ConfirmDialog>
      )}
    </>
  );
}
