import { use } from "react";
import { Clamped } from "./Clamp";
import styles from "./payload.module.css";

const ENOUGH_TO_FILL_A_CLAMP = 20_000;

/** Recorded text, exactly as it is. It is never read as markup. */
export function Text({ children, code = false }: { children: string; code?: boolean }) {
  const text = use(Clamped) ? children.slice(0, ENOUGH_TO_FILL_A_CLAMP) : children;
  if (code) return <pre className={styles.code}>{text}</pre>;
  return (
    <div className={styles.text} dir="auto">
      {text}
    </div>
  );
}
