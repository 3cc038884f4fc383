import type { ReactNode } from "react";
import styles from "./Page.module.css";

interface Props {
  title: string;
  lead?: ReactNode;
  children: ReactNode;
}

/** One column, of a width for reading. */
export function Page({ title, lead, action, children }: Props & { action?: ReactNode }) {
  return (
    <div className={styles.scroller}>
      <div className={styles.page}>
        <header>
          <h1>{title}</h1>
          <p>{lead}</p>
          {action && <div className={styles.action}>{action}</div>}
        </header>
        {children}
      </div>
    </div>
  );
}

export function Topic({ title, lead, children }: Props) {
  return (
    <section className={styles.topic} aria-label={title}>
      <header>
        <h2>{title}</h2>
        {lead && <p>{lead}</p>}
      </header>
      {children}
    </section>
  );
}
