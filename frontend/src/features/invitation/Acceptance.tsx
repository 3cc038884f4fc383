import { useMutation } from "@tanstack/react-query";
import { Link } from "react-router";
import type { InvitationPreview } from "../../api/invitation";
import { logOut } from "../../api/session";
import { Notice } from "../../ui/Notice";
import { InvitationCard } from "./InvitationCard";

interface Props {
  invitation: InvitationPreview;
  loggedInAs: string | null;
  accepting: { isPending: boolean; error: Error | null };
  onAccept: (password: string | undefined) => void;
  onLogIn: () => void;
}

export function Acceptance({ invitation, loggedInAs, accepting, onAccept, onLogIn }: Props) {
  const { tenant_name, email, role, invited_by, has_account, needs_password } = invitation;
  const logout = useMutation({ mutationFn: logOut });
  const heading = {
    title: `Join ${tenant_name}`,
    lead: `${invited_by ? `${invited_by} has invited you` : "You are invited"} ${
      role ? `as ${/^[aeiou]/.test(role) ? "an" : "a"} ${role}` : "to some of its projects"
    }.`,
  };

  if (loggedInAs !== null && loggedInAs !== email) {
    return (
      <InvitationCard {...heading} onSubmit={() => logout.mutate()}>
        <Notice tone="warning">
          This invitation is for <strong>{email}</strong>, but you are logged in as <strong>{loggedInAs}</strong>.
        </Notice>
        <Submit label="Log out and continue" {...logout} />
        <Link to="/" className="button">
          Stay logged in
        </Link>
      </InvitationCard>
    );
  }
  if (has_account && loggedInAs === null) {
    return (
      <InvitationCard {...heading} onSubmit={onLogIn}>
        <p>
          <strong>{email}</strong> already has an account here. Log in to it, and you come back to this invitation.
        </p>
        <Submit label="Log in to accept" />
      </InvitationCard>
    );
  }
  return (
    <InvitationCard {...heading} onSubmit={(form) => onAccept(form.get("password")?.toString())}>
      <label className="field">
        Email
        <input className="input" name="email" type="email" autoComplete="username" readOnly value={email} />
      </label>
      {needs_password && (
        <label className="field">
          Choose a password
          <input
            className="input"
            name="password"
            type="password"
            autoComplete="new-password"
            placeholder="At least 8 characters"
            required
            // biome-ignore lint/a11y/noAutofocus: it is all that there is to fill in
            autoFocus
          />
        </label>
      )}
      {!has_account && !needs_password && <p>Next, you log in with this address through single sign-on.</p>}
      <Submit label="Accept invitation" {...accepting} />
    </InvitationCard>
  );
}

function Submit({ label, isPending, error }: { label: string; isPending?: boolean; error?: Error | null }) {
  return (
    <>
      {error && (
        <Notice tone="danger" role="alert">
          {error.message}
        </Notice>
      )}
      <button type="submit" className="button primary" disabled={isPending}>
        {label}
      </button>
    </>
  );
}
