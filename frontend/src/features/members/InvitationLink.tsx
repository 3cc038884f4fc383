import type { SentInvitation } from "../../api/members";
import { formatMinute } from "../../ui/format";
import { Notice } from "../../ui/Notice";
import { ShownOnce } from "../../ui/ShownOnce";

export function InvitationLink({ sent }: { sent: SentInvitation }) {
  return (
    <>
      <Delivery sent={sent} />
      <ShownOnce what="invitation link" secret={sent.link}>
        It works once, until {formatMinute(sent.expires_at)}.
      </ShownOnce>
    </>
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
