import type { ReactNode } from "react";
import styles from "./Toolbar.module.css";

export function Toolbar({ lead, children }: { lead: ReactNode; children: ReactNode }) {
  return (
    <div className={styles.toolbar}>
      <div className={styles.lead}>{lead}</div>
      {children}
    </div>
  );
}
