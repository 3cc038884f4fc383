import styles from "./DrillDown.module.css";

interface Props {
  error: Error | null;
  doing: string;
  onRetry: () => unknown;
}

/** Stands in for a part of the panel that has no answer yet. */
export function Pending({ error, doing, onRetry }: Props) {
  if (!error) {
    return (
      <p className={styles.remark} role="status">
        {doing}
      </p>
    );
  }
  return (
    <p className={styles.remark} role="alert">
      {error.message}{" "}
      <button type="button" className="link" onClick={() => onRetry()}>
        Try again
      </button>
    </p>
  );
}
