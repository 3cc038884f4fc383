import { useQuery } from "@tanstack/react-query";
import { UserPlus } from "lucide-react";
import { useState } from "react";
import { invitationsQuery, membersQuery, rolesQuery } from "../../api/members";
import { Page, Topic } from "../../ui/Page";
import { Loading } from "../../ui/Placeholder";
import { RequestFailed } from "../../ui/RequestFailed";
import { useTenant } from "../tenant/useTenant";
import { Invitations } from "./Invitations";
import { InviteDialog } from "./InviteDialog";
import { MemberTable } from "./MemberTable";
import { RolesTable } from "./RolesTable";

/** Fewer are quicker to look through than to search. */
const SEARCHABLE_FROM = 10;

export function MembersPage() {
  const { tenant } = useTenant();
  const roles = useQuery(rolesQuery);
  const members = useQuery(membersQuery(tenant.id));
  const invitations = useQuery(invitationsQuery(tenant.id));
  const [isInviting, setInviting] = useState(false);
  const [sought, setSought] = useState("");

  if (!roles.data || !members.data || !invitations.data) {
    const failed = [roles, members, invitations].find(({ error }) => error);
    return failed?.error ? <RequestFailed error={failed.error} what="Members" onRetry={failed.refetch} /> : <Loading />;
  }
  const invite = (
    <button type="button" className="button primary" onClick={() => setInviting(true)}>
      <UserPlus /> Invite
    </button>
  );
  return (
    <Page title="Members" lead={`Who can use ${tenant.name}, and what each may do.`} action={invite}>
      {(members.data.length >= SEARCHABLE_FROM || sought) && (
        <input
          className="input"
          type="search"
          aria-label="Find a member"
          placeholder="Find a member"
          value={sought}
          onChange={({ target }) => setSought(target.value)}
        />
      )}
      <MemberTable
        table={roles.data}
        members={members.data.filter(({ email }) => email.includes(sought.trim().toLowerCase()))}
      />
      <Invitations table={roles.data} invitations={invitations.data} />
      <Topic title="Roles" lead="Nobody can give, or take away, a higher role than their own.">
        <RolesTable table={roles.data} />
      </Topic>
      {isInviting && <InviteDialog table={roles.data} onClose={() => setInviting(false)} />}
    </Page>
  );
}
