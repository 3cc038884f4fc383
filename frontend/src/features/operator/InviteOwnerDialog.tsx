import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { type HostedTenant, inviteFirstOwner } from "../../api/operator";
import { FormDialog } from "../../ui/FormDialog";
import { EmailField } from "../members/EmailField";
import { InvitationLink } from "../members/InvitationLink";

export function InviteOwnerDialog({ tenant, onClose }: { tenant: HostedTenant; onClose: () => void }) {
  const [email, setEmail] = useState("");
  const { mutate, isPending, error, data } = useMutation({ mutationFn: () => inviteFirstOwner(tenant.id, email) });
  if (data) {
    return (
      <FormDialog isNarrow title="Invitation link" onClose={onClose}>
        <InvitationLink sent={data} />
      </FormDialog>
    );
  }
  return (
    <FormDialog
      isNarrow
      title={`Invite an owner to ${tenant.name}`}
      action={{ label: "Create invitation", isPending, error, run: () => mutate() }}
      onClose={onClose}
    >
      <EmailField label="First owner's email address" email={email} onChange={setEmail} />
      {tenant.invitation_expires_at && <p className="faint">The link that was made before stops working.</p>}
    </FormDialog>
  );
}
