import { type FormEvent, type ReactNode, useEffect, useId, useRef, useState } from "react";
import { Notice } from "../../ui/Notice";
import styles from "./erasure.module.css";

interface Props {
  title: string;
  action: string;
  /** What must be typed. Until it is known, nothing can be confirmed. */
  typed: string | undefined;
  isPending: boolean;
  error: Error | null;
  onConfirm: () => void;
  onClose: () => void;
  children: ReactNode;
}

export function ConfirmDialog({ title, action, typed, isPending, error, onConfirm, onClose, children }: Props) {
  const dialog = useRef<HTMLDialogElement>(null);
  const titleId = useId();
  const [text, setText] = useState("");
  const isReady = text.trim() === typed && !isPending;
  useEffect(() => dialog.current?.showModal(), []);

  function submit(event: FormEvent) {
    event.preventDefault();
    if (isReady) onConfirm();
  }

  return (
    <dialog ref={dialog} className={styles.dialog} aria-labelledby={titleId} onClose={onClose}>
      <form className={styles.stack} onSubmit={submit}>
        <h2 id={titleId}>{title}</h2>
        {children}
        {error && (
          <Notice tone="danger" role="alert">
            {error.message}
          </Notice>
        )}
        {typed && (
          <label className="field">
            <span>
              Type <code>{typed}</code> to confirm
            </span>
            <input className="input" autoComplete="off" value={text} onChange={({ target }) => setText(target.value)} />
          </label>
        )}
        <div className={styles.spread}>
          <button type="button" className="button" onClick={() => dialog.current?.close()}>
            Cancel
          </button>
          <button type="submit" className="button" disabled={!isReady}>
            {action}
          </button>
        </div>
      </form>
    </dialog>
  );
}
