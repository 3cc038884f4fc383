import styles from "./annotations.module.css";

/** Why a change failed, such as "Not saved". */
export function Trouble({ outcome, error }: { outcome: string; error: Error | null }) {
  if (!error) return null;
  return (
    <p role="alert" className={styles.trouble}>
      {outcome}. {error.message}
    </p>
  );
}
