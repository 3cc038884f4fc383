import { useMutation, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { Link, useLocation, useNavigate } from "react-router";
import { hasStatus } from "../../api/errors";
import { acceptInvitation, previewQuery } from "../../api/invitation";
import { sessionQuery } from "../../api/session";
import { paths } from "../../paths";
import { Loading } from "../../ui/Placeholder";
import { RequestFailed } from "../../ui/RequestFailed";
import { useTitle } from "../../ui/useTitle";
import { LoginFrame } from "../login/LoginFrame";
import { LoginGate } from "../login/LoginGate";
import { Acceptance } from "./Acceptance";
import styles from "./InvitationPage.module.css";

/** Outside LoginGate, since the one who is invited may have no account. The secret stays in the fragment. */
export function InvitationPage() {
  const secret = useLocation().hash.slice(1);
  useTitle("Invitation");
  return (
    <div className={styles.invitation}>
      <Invitation key={secret} secret={secret} />
    </div>
  );
}

function Invitation({ secret }: { secret: string }) {
  const navigate = useNavigate();
  const session = useQuery(sessionQuery);
  const [isLoggingIn, setLoggingIn] = useState(false);
  const accept = useMutation({
    mutationFn: ({ password }: { tenantId: string; password?: string }) => acceptInvitation(secret, password),
    // Where passwords are off nobody is logged in yet, and that address shows the login page first.
    onSuccess: (_, { tenantId }) => navigate(paths.tenant(tenantId), { replace: true }),
  });
  // The session brings the CSRF token. Once accepted, the invitation would be reported as used.
  const enabled = session.data !== undefined && !accept.isPending && !accept.isSuccess;
  const preview = useQuery({ ...previewQuery(secret), enabled });

  if (isLoggingIn && session.data?.email === null) return <LoginGate>{null}</LoginGate>;
  if (hasStatus(preview.error, 400, 404) || hasStatus(accept.error, 404)) return <Spent />;
  if (!session.data || !preview.data) {
    const failed = [session, preview].find(({ error }) => error);
    return failed?.error ? (
      <RequestFailed error={failed.error} what="The invitation" onRetry={failed.refetch} />
    ) : (
      <Loading />
    );
  }
  const { tenant_id: tenantId } = preview.data;
  return (
    <Acceptance
      invitation={preview.data}
      loggedInAs={session.data.email}
      accepting={accept}
      onAccept={(password) => accept.mutate({ tenantId, password })}
      onLogIn={() => setLoggingIn(true)}
    />
  );
}

function Spent() {
  return (
    <LoginFrame title="This invitation no longer works" lead="It was used, was revoked or has expired.">
      <p>If you accepted it earlier, you are already a member. Otherwise, ask whoever sent it for a new link.</p>
      <Link to="/" className="button">
        Go to Playhead
      </Link>
    </LoginFrame>
  );
}
