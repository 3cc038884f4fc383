import type { LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import { asText } from "../../../ui/payload/json";
import styles from "./messages.module.css";

interface InsetProps {
  Icon: LucideIcon;
  label: string;
  name?: string;
  detail?: unknown;
  children: ReactNode;
}

export function Inset({ Icon, label, name, detail, children }: InsetProps) {
  return (
    <div className={styles.inset}>
      <p>
        <Icon /> {label} {name && <code className={styles.toolName}>{name}</code>}
        {detail != null && <code className={styles.detail}>{asText(detail)}</code>}
      </p>
      {children}
    </div>
  );
}
