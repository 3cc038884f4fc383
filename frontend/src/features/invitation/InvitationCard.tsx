import type { ReactNode, SubmitEvent } from "react";
import { Logo } from "../../ui/Logo";
import { useTitle } from "../../ui/useTitle";
import styles from "../login/LoginPage.module.css";
import own from "./InvitationCard.module.css";

interface Props {
  title: string;
  lead: string;
  onSubmit?: (form: FormData) => void;
  children: ReactNode;
}

export function InvitationCard({ title, lead, onSubmit, children }: Props) {
  useTitle("Invitation");

  function submit(event: SubmitEvent<HTMLFormElement>) {
    event.preventDefault();
    onSubmit?.(new FormData(event.currentTarget));
  }

  return (
    <main className={`${styles.page} ${own.page}`}>
      <header>
        <Logo size={40} />
        <h1>{title}</h1>
        <p>{lead}</p>
      </header>
      <form className={styles.form} method="post" onSubmit={submit}>
        {children}
      </form>
    </main>
  );
}
