import type { ReactNode, SubmitEvent } from "react";
import { Notice } from "../../ui/Notice";
import styles from "./SettingsForm.module.css";

interface Props {
  action?: string;
  /** What is said once the changes are saved. */
  saved?: string;
  isReadOnly?: boolean;
  isEdited: boolean;
  save: { isPending: boolean; isSuccess: boolean };
  problem: string | null | undefined;
  onSave: () => void;
  onDiscard: () => void;
  children: ReactNode;
}

export function SettingsForm(props: Props) {
  const { action = "Save changes", saved = "Saved.", isReadOnly = false, isEdited, save, problem } = props;
  const { onSave, onDiscard, children } = props;
  const isReady = isEdited && !save.isPending;

  function submit(event: SubmitEvent) {
    event.preventDefault();
    if (isReady) onSave();
  }

  return (
    <form className={styles.form} onSubmit={submit} autoComplete="off">
      {children}
      {!isReadOnly && (
        <footer className={styles.actions} data-edited={isEdited || undefined}>
          {problem && (
            <Notice tone="danger" role="alert">
              <strong>Not saved.</strong> {problem}
            </Notice>
          )}
          <div>
            <button type="submit" className="button primary" aria-disabled={!isReady}>
              {action}
            </button>
            {isEdited && (
              <button type="button" className="button" onClick={onDiscard}>
                Discard
              </button>
            )}
            <p role="status">{isEdited ? "Unsaved changes" : save.isSuccess && saved}</p>
          </div>
        </footer>
      )}
    </form>
  );
}

/** Fields side by side, as far as there is room. */
export function Fields({ children }: { children: ReactNode }) {
  return <div className={styles.fields}>{children}</div>;
}

interface SwitchProps {
  label: string;
  isOn: boolean;
  disabled: boolean;
  onChange: (isOn: boolean) => void;
}

export function Switch({ label, isOn, disabled, onChange }: SwitchProps) {
  return (
    <label className={styles.switch}>
      <input type="checkbox" checked={isOn} disabled={disabled} onChange={({ target }) => onChange(target.checked)} />
      {label}
    </label>
  );
}
