import { useMutation } from "@tanstack/react-query";
import { KeyRound } from "lucide-react";
import { useState } from "react";
import { useLocation, useSearchParams } from "react-router";
import { logIn } from "../../api/session";
import type { Login } from "../../api/types";
import { Notice } from "../../ui/Notice";
import { useTitle } from "../../ui/useTitle";
import { CodeStep } from "./CodeStep";
import { ForgotPassword } from "./ForgotPassword";
import { LoginFrame, Submit } from "./LoginFrame";
import styles from "./LoginPage.module.css";
import { refusalWords } from "./refusals";
import { rememberAddress } from "./returning";
import { useSession } from "./useSession";

/** Its steps leave the address alone, so that logging in ends at the page that was asked for. */
export function LoginPage({ expired }: { expired: boolean }) {
  useTitle("Log in");
  const options = useSession()?.sign_in;
  const location = useLocation();
  const [email, setEmail] = useState("");
  const [step, setStep] = useState<"forgot" | Login>();
  const login = useMutation({ mutationFn: logIn, onSuccess: ({ needsCode }, sent) => needsCode && setStep(sent) });

  function back() {
    login.reset();
    setStep(undefined);
  }

  if (!options) return null;
  if (step === "forgot") return <ForgotPassword email={email} canEmail={options.reset_by_email} onBack={back} />;
  if (step) return <CodeStep login={step} onBack={back} />;

  const footer = !options.provider && (
    <>
      No password? On the server, this prints a login link:
      <code>playhead admin login-link --email ADDRESS</code>
    </>
  );
  return (
    <LoginFrame
      title="Log in to Playhead"
      lead="Replay what your agents saw and did."
      onSubmit={(form) => login.mutate({ email, password: String(form.get("password")) })}
      footer={footer}
    >
      <Notices expired={expired} />
      {options.provider && (
        // A link, since the content security policy lets no form lead to another origin.
        <a className="button primary" href="/login/oidc" onClick={() => rememberAddress(location)}>
          <KeyRound /> Continue with {options.provider}
        </a>
      )}
      {options.provider && options.password && <p className={styles.divider}>or</p>}
      {options.password && (
        <>
          <label className="field">
            Email
            <input
              className="input"
              name="email"
              type="email"
              autoComplete="username"
              required
              // biome-ignore lint/a11y/noAutofocus: the form is all that this page has
              autoFocus={!options.provider}
              value={email}
              onChange={({ target }) => setEmail(target.value)}
            />
          </label>
          <label className="field">
            Password
            <input className="input" name="password" type="password" autoComplete="current-password" required />
          </label>
          <Submit label="Log in" of={login} isPrimary={!options.provider} />
          <button type="button" className={`link ${styles.aside}`} onClick={() => setStep("forgot")}>
            Forgot your password?
          </button>
        </>
      )}
    </LoginFrame>
  );
}

function Notices({ expired }: { expired: boolean }) {
  const [search] = useSearchParams();
  const wasRemoved = useSession()?.was_removed;
  const refusal = refusalWords(search.get("sso"));
  return (
    <>
      {search.get("link") === "expired" && (
        <Notice tone="warning">
          That login link has expired or was already used. <code>playhead admin login-link</code> prints a new one. For
          the link that the server printed at its start, the address is <code>owner@localhost</code>.
        </Notice>
      )}
      {refusal && (
        <Notice tone="danger" role="alert">
          {refusal}
        </Notice>
      )}
      {wasRemoved && !refusal && (
        <Notice tone="warning">
          You no longer belong to any tenant, so your account was deleted. To come back, ask an admin for an invitation.
        </Notice>
      )}
      {expired && !wasRemoved && (
        <Notice tone="info">Your session has ended. Log in to carry on where you were.</Notice>
      )}
    </>
  );
}
