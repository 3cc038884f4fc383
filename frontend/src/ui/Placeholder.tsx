import type { LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import styles from "./Placeholder.module.css";

interface Props {
  Icon: LucideIcon;
  title: string;
  action?: ReactNode;
  children: ReactNode;
}

/** Fills a page or a pane that has nothing else to show. */
export function Placeholder({ Icon, title, action, children }: Props) {
  return (
    <div className={styles.placeholder}>
      <span className={styles.icon}>
        <Icon />
      </span>
      <h2>{title}</h2>
      <p>{children}</p>
      {action}
    </div>
  );
}

export function Loading() {
  return (
    <div className={styles.loading} role="status">
      <span className={styles.spinner} />
      Loading…
    </div>
  );
}
