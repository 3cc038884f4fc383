import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { Link } from "react-router";
import type { InvitationPreview } from "../../api/invitation";
import { logOut } from "../../api/session";
import { Notice } from "../../ui/Notice";
import { NewPasswordFields } from "../account/fields";
import { LoginFrame, Submit } from "../login/LoginFrame";

interface Props {
  invitation: InvitationPreview;
  loggedInAs: string | null;
  accepting: { isPending: boolean; error: Error | null };
  onAccept: (password: string | undefined) => void;
  onLogIn: () => void;
}

export function Acceptance({ invitation, loggedInAs, accepting, onAccept, onLogIn }: Props) {
  const { tenant_name, email, role, invited_by, has_account, needs_password } = invitation;
  const [password, setPassword] = useState("");
  const logout = useMutation({ mutationFn: logOut });
  const heading = {
    title: `Join ${tenant_name}`,
    lead: `${invited_by ? `${invited_by} has invited you` : "You are invited"} ${
      role ? `as ${/^[aeiou]/.test(role) ? "an" : "a"} ${role}` : "to some of its projects"
    }.`,
  };

  if (loggedInAs !== null && loggedInAs !== email) {
    return (
      <LoginFrame {...heading} onSubmit={() => logout.mutate()}>
        <Notice tone="warning">
          This invitation is for <strong>{email}</strong>, but you are logged in as <strong>{loggedInAs}</strong>.
        </Notice>
        <Submit label="Log out and continue" of={logout} />
        <Link to="/" className="button">
          Stay logged in
        </Link>
      </LoginFrame>
    );
  }
  if (has_account && loggedInAs === null) {
    return (
      <LoginFrame {...heading} onSubmit={onLogIn}>
        <p>
          <strong>{email}</strong> already has an account here. Log in to it, and you come back to this invitation.
        </p>
        <button type="submit" className="button primary">
          Log in to accept
        </button>
      </LoginFrame>
    );
  }
  return (
    <LoginFrame {...heading} onSubmit={() => onAccept(needs_password ? password : undefined)}>
      <label className="field">
        Email
        <input className="input" name="email" type="email" autoComplete="username" readOnly value={email} />
      </label>
      {needs_password && <NewPasswordFields value={password} onChange={setPassword} />}
      {!has_account && !needs_password && <p>Next, you log in with this address through single sign-on.</p>}
      <Submit label="Accept invitation" of={accepting} />
    </LoginFrame>
  );
}
