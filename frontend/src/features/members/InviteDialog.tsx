import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { invite, type RoleTable } from "../../api/members";
import { FormDialog } from "../../ui/FormDialog";
import { useTenant } from "../tenant/useTenant";
import { EmailField } from "./EmailField";
import { InvitationLink } from "./InvitationLink";
import { PlaceFields, usePlace } from "./PlaceFields";

export function InviteDialog({ table, onClose }: { table: RoleTable; onClose: () => void }) {
  const { tenant } = useTenant();
  const [email, setEmail] = useState("");
  const place = usePlace(table);
  const {
    mutate,
    isPending,
    error,
    data: sent,
  } = useMutation({
    mutationFn: async () => invite(tenant.id, email, place.read()),
  });

  if (sent) {
    return (
      <FormDialog isNarrow title="Invitation link" onClose={onClose}>
        <InvitationLink sent={sent} />
      </FormDialog>
    );
  }
  return (
    <FormDialog
      isNarrow
      title={`Invite someone to ${tenant.name}`}
      action={{ label: "Create invitation", isPending, error, run: () => mutate() }}
      onClose={onClose}
    >
      <EmailField label="Email address" email={email} onChange={setEmail} />
      <PlaceFields place={place} />
    </FormDialog>
  );
}
