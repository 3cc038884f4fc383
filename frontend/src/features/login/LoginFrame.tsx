import type { ReactNode, SubmitEvent } from "react";
import { ErrorNotice } from "../../ui/ErrorNotice";
import { Logo } from "../../ui/Logo";
import styles from "./LoginPage.module.css";

interface Props {
  title: string;
  lead: ReactNode;
  onSubmit?: (form: FormData) => void;
  footer?: ReactNode;
  children: ReactNode;
}

/** The one card of a page that is seen before logging in. */
export function LoginFrame({ title, lead, onSubmit, footer, children }: Props) {
  function submit(event: SubmitEvent<HTMLFormElement>) {
    event.preventDefault();
    onSubmit?.(new FormData(event.currentTarget));
  }

  return (
    <main className={styles.page}>
      <header>
        <Logo size={40} />
        <h1>{title}</h1>
        <p>{lead}</p>
      </header>
      <form className={styles.form} method="post" onSubmit={submit}>
        {children}
      </form>
      {footer && <div className={styles.help}>{footer}</div>}
    </main>
  );
}

interface SubmitProps {
  label: string;
  of: { error: Error | null; isPending: boolean };
  isPrimary?: boolean;
}

export function Submit({ label, of: { error, isPending }, isPrimary = true }: SubmitProps) {
  return (
    <>
      <ErrorNotice error={error} />
      <button type="submit" className={isPrimary ? "button primary" : "button"} disabled={isPending}>
        {label}
      </button>
    </>
  );
}

export function BackToLogin({ onClick }: { onClick: () => void }) {
  return (
    <button type="button" className="link" onClick={onClick}>
      Back to login
    </button>
  );
}
