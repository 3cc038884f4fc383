import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { invite, type RoleTable, type SentInvitation } from "../../api/members";
import { FormDialog } from "../../ui/FormDialog";
import { formatMinute } from "../../ui/format";
import { Notice } from "../../ui/Notice";
import { ShownOnce } from "../connect/ShownOnce";
import { useTenant } from "../tenant/useTenant";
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
        <Delivery sent={sent} />
        <ShownOnce what="invitation link" secret={sent.link}>
          It works once, until {formatMinute(sent.expires_at)}.
        </ShownOnce>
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
      <label className="field">
        Email address
        <input
          className="input"
          type="email"
          required
          placeholder="e.g. ada@example.com"
          value={email}
          onChange={({ target }) => setEmail(target.value)}
        />
      </label>
      <PlaceFields place={place} />
    </FormDialog>
  );
}

function Delivery({ sent: { email, was_emailed, email_problem } }: { sent: SentInvitation }) {
  if (was_emailed) return <Notice tone="success">It was emailed to {email}.</Notice>;
  return (
    <Notice tone={email_problem ? "warning" : "info"}>
      It was not emailed. {email_problem ?? "This server has no mail server."} Send the link to {email} yourself.
    </Notice>
  );
}
