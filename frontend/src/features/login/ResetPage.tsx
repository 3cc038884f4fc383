import { useMutation, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { Link, useLocation } from "react-router";
import { resetPassword } from "../../api/account";
import { sessionQuery } from "../../api/session";
import { Notice } from "../../ui/Notice";
import { Loading } from "../../ui/Placeholder";
import { RequestFailed } from "../../ui/RequestFailed";
import { useTitle } from "../../ui/useTitle";
import { NewPasswordFields } from "../account/fields";
import { LoginFrame, Submit } from "./LoginFrame";

export function ResetPage() {
  useTitle("Choose a new password");
  const secret = useLocation().hash.slice(1);
  // It brings the CSRF token.
  const { data: session, error, refetch } = useQuery(sessionQuery);
  if (!session) return error ? <RequestFailed error={error} what="Playhead" onRetry={refetch} /> : <Loading />;
  return <ResetForm key={secret} secret={secret} />;
}

function ResetForm({ secret }: { secret: string }) {
  const [password, setPassword] = useState("");
  const reset = useMutation({ mutationFn: resetPassword });

  if (reset.isSuccess) {
    return (
      <LoginFrame title="Your password is changed" lead="You are logged out everywhere.">
        {/* Loaded afresh, since this tab's session may be one of those that ended. */}
        <Link className="button primary" to="/" reloadDocument replace>
          Log in
        </Link>
      </LoginFrame>
    );
  }
  return (
    <LoginFrame
      title="Choose a new password"
      lead="This logs you out everywhere."
      onSubmit={() => reset.mutate({ secret, new_password: password })}
      footer={
        <Link className="link" to="/">
          Back to login
        </Link>
      }
    >
      {secret ? (
        <>
          <NewPasswordFields value={password} onChange={setPassword} />
          <Submit label="Save password" of={reset} />
        </>
      ) : (
        <Notice tone="warning">This link was cut short. Copy all of it, with the part after the #.</Notice>
      )}
    </LoginFrame>
  );
}
