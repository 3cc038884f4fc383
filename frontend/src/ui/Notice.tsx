import { CircleAlert, CircleCheck, Info, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import styles from "./Notice.module.css";

const ICONS = { neutral: Info, info: Info, success: CircleCheck, warning: TriangleAlert, danger: CircleAlert };

interface Props {
  tone: keyof typeof ICONS;
  /** Spans the page from edge to edge. */
  banner?: boolean;
  role?: "alert" | "status";
  children: ReactNode;
}

export function Notice({ tone, banner = false, role, children }: Props) {
  const Icon = ICONS[tone];
  return (
    <div className={banner ? styles.banner : styles.notice} data-tone={tone} role={role}>
      <Icon />
      <div className={styles.text}>{children}</div>
    </div>
  );
}
