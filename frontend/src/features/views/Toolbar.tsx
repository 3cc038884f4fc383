import type { LucideIcon } from "lucide-react";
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

interface ToolProps {
  Icon: LucideIcon;
  label: string;
  isOff?: boolean;
  onUse: () => void;
}

/** It keeps the focus when it is off, as it is after zooming all the way. */
export function Tool({ Icon, label, isOff = false, onUse }: ToolProps) {
  return (
    <button
      type="button"
      className="button quiet small square"
      aria-label={label}
      title={label}
      aria-disabled={isOff}
      onClick={isOff ? undefined : onUse}
    >
      <Icon />
    </button>
  );
}
