import type { Kind } from "../api/types";
import styles from "./KindIcon.module.css";
import { lookOf } from "./kinds";

export function KindIcon({ kind, large = false }: { kind: Kind; large?: boolean }) {
  const { Icon, colour } = lookOf(kind);
  return (
    <span className={large ? styles.large : styles.tile} style={{ color: colour }}>
      <Icon />
    </span>
  );
}
