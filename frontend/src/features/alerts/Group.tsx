import type { ReactNode } from "react";
import styles from "./AlertsPage.module.css";

interface Props {
  title: string;
  /** Said in place of an empty list. */
  none: string;
  action?: ReactNode;
  children: ReactNode[];
}

export function Group({ title, none, action, children }: Props) {
  return (
    <section className={styles.group} aria-label={title}>
      <header>
        <h2>{title}</h2>
        {action}
      </header>
      {children.length ? <ul className={styles.rows}>{children}</ul> : <p className={styles.none}>{none}</p>}
    </section>
  );
}
