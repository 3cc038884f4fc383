import { useMutation } from "@tanstack/react-query";
import { type ReactNode, type SubmitEvent, useId, useState } from "react";
import styles from "./ConfirmDialog.module.css";
import { ErrorNotice } from "./ErrorNotice";
import { useModal } from "./useModal";

interface Props {
  title: string;
  action: string;
  /** A word that must be typed first. */
  typed?: string;
  /** The dialog closes when this succeeds, and shows why if it fails. Without it, nothing can be confirmed yet. */
  onConfirm: (() => Promise<unknown>) | undefined;
  onClose: () => void;
  children: ReactNode;
}

/** Asks before something that cannot be undone. It has a form of its own, so it must not be put within another. */
export function ConfirmDialog({ title, action, typed, onConfirm, onClose, children }: Props) {
  const { dialog, close } = useModal();
  const titleId = useId();
  const [text, setText] = useState("");
  const { mutate, isPending, error } = useMutation({ mutationFn: async () => onConfirm?.(), onSuccess: close });
  const isReady = onConfirm !== undefined && (!typed || text.trim() === typed) && !isPending;

  function submit(event: SubmitEvent) {
    event.preventDefault();
    if (isReady) mutate();
  }

  return (
    <dialog ref={dialog} className={styles.dialog} aria-labelledby={titleId} onClose={onClose}>
      <form onSubmit={submit} autoComplete="off">
        <h2 id={titleId}>{title}</h2>
        {children}
        <ErrorNotice error={error} />
        {typed && onConfirm && (
          <label className="field">
            <span>
              Type <code>{typed}</code> to confirm
            </span>
            <input
              ref={takeFocus}
              className="input"
              autoCapitalize="none"
              spellCheck={false}
              value={text}
              onChange={({ target }) => setText(target.value)}
            />
          </label>
        )}
        <footer>
          <button type="button" className="button" onClick={close}>
            Cancel
          </button>
          <button type="submit" className="button danger" aria-disabled={!isReady}>
            {action}
          </button>
        </footer>
      </form>
    </dialog>
  );
}

/** The field may appear after the dialog has opened. Scrolling to it would skip what is to be read first. */
function takeFocus(field: HTMLInputElement | null) {
  field?.focus({ preventScroll: true });
}
