import { type ReactNode, type SubmitEvent, useEffect } from "react";
import styles from "./FormDialog.module.css";
import { Notice } from "./Notice";
import { useModal } from "./useModal";

/** The API's names for fields that the forms call something else. */
const FIELD_NAME = /^(address|threshold|filters|destination_ids|email|projects|project_id): /;

interface Props {
  title: string;
  /** For one column of fields. */
  isNarrow?: boolean;
  /** Without one, the dialog can only be closed. */
  action?: { label: string; isPending: boolean; error: Error | null; run: (close: () => void) => void };
  onClose: () => void;
  children: ReactNode;
}

export function FormDialog({ title, isNarrow = false, action, onClose, children }: Props) {
  const { dialog, close } = useModal();
  const isDone = !action;
  useEffect(() => {
    // The field that had the focus is gone.
    if (isDone) dialog.current?.focus();
  }, [isDone, dialog]);

  function submit(event: SubmitEvent) {
    event.preventDefault();
    if (!action) close();
    else if (!action.isPending) action.run(close);
  }

  return (
    <dialog
      ref={dialog}
      tabIndex={-1}
      className={styles.dialog}
      data-narrow={isNarrow || undefined}
      aria-label={title}
      onClose={onClose}
    >
      <form onSubmit={submit} autoComplete="off">
        <h2>{title}</h2>
        <div className={styles.body}>{children}</div>
        {action?.error && (
          <Notice tone="danger" role="alert">
            {action.error.message.replace(FIELD_NAME, "")}
          </Notice>
        )}
        <footer>
          {action && (
            <button type="button" className="button" onClick={close}>
              Cancel
            </button>
          )}
          <button type="submit" className="button primary" aria-disabled={action?.isPending}>
            {action?.label ?? "Done"}
          </button>
        </footer>
      </form>
    </dialog>
  );
}
