import type { LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import { asText } from "../../../ui/payload/json";
import { Visible } from "../../../ui/payload/Visible";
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
        <Icon /> <Visible>{label}</Visible>{" "}
        {name && (
          <code className={styles.toolName}>
            <Visible>{name}</Visible>
          </code>
        )}
        {detail != null && (
          <code className={styles.detail}>
            <Visible>{asText(detail)}</Visible>
          </code>
        )}
      </p>
      {children}
    </div>
  );
}
