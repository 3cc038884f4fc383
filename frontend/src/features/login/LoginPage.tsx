import { useMutation } from "@tanstack/react-query";
import type { SubmitEvent } from "react";
import { useSearchParams } from "react-router";
import { logIn } from "../../api/session";
import { Logo } from "../../ui/Logo";
import { Notice } from "../../ui/Notice";
import { useTitle } from "../../ui/useTitle";
import styles from "./LoginPage.module.css";

export function LoginPage({ expired }: { expired: boolean }) {
  useTitle("Log in");
  const [search] = useSearchParams();
  const login = useMutation({ mutationFn: logIn });

  function submit(event: SubmitEvent<HTMLFormElement>) {
    event.preventDefault();
    const form = new FormData(event.currentTarget);
    login.mutate({ email: String(form.get("email")), password: String(form.get("password")) });
  }

  return (
    <main className={styles.page}>
      <header>
        <Logo size={40} />
        <h1>Log in to Playhead</h1>
        <p>Replay what your agents saw and did.</p>
      </header>
      <form className={styles.form} method="post" onSubmit={submit}>
        {search.get("link") === "expired" && (
          <Notice tone="warning">
            That login link has expired or was already used. The command below prints a new one. For the link that the
            server printed at its start, the address is <code>owner@localhost</code>.
          </Notice>
        )}
        {expired && <Notice tone="info">Your session has ended. Log in to carry on where you were.</Notice>}
        <label className="field">
          Email
          {/* biome-ignore lint/a11y/noAutofocus: the form is all that this page has */}
          <input className="input" name="email" type="email" autoComplete="username" required autoFocus />
        </label>
        <label className="field">
          Password
          <input className="input" name="password" type="password" autoComplete="current-password" required />
        </label>
        {login.error && (
          <Notice tone="danger" role="alert">
            {login.error.message}
          </Notice>
        )}
        <button type="submit" className="button primary" disabled={login.isPending}>
          Log in
        </button>
      </form>
      <p className={styles.help}>
        No password? On the server, this prints a login link:
        <code>playhead admin login-link --email ADDRESS</code>
      </p>
    </main>
  );
}
