import { useIsMutating } from "@tanstack/react-query";
import { type KeyboardEvent, useEffect, useRef } from "react";
import { useDraft } from "../shell/useDraft";
import styles from "./annotations.module.css";
import { Trouble } from "./Trouble";
import { useChange } from "./useAnnotations";

interface Props {
  conversationId: string;
  draftName: string;
  label: string;
  save: (text: string) => Promise<unknown>;
  /** Makes it the form of a note that exists. Called after saving or cancelling. */
  onEdited?: () => void;
}

export function NoteForm({ conversationId, draftName, label, save, onEdited }: Props) {
  const { draft: text = "", setDraft, dropDraft } = useDraft<string>(draftName);
  const field = useRef<HTMLTextAreaElement>(null);
  const isEdit = Boolean(onEdited);
  const saving = useChange(conversationId, "notes", save, { mutationKey: [draftName], onDone: end });
  // Also after stepping away and back, where a second save would double the note.
  const isSaving = useIsMutating({ mutationKey: [draftName] }) > 0;
  const canSave = text.trim() !== "" && !isSaving;

  useEffect(() => {
    // Not when the reader steps back to an unfinished edit, and the keys should go on stepping.
    if (!isEdit || !field.current?.closest("li")?.contains(document.activeElement)) return;
    field.current.focus();
    field.current.setSelectionRange(field.current.value.length, field.current.value.length);
  }, [isEdit]);

  function end() {
    dropDraft();
    onEdited?.();
  }

  function submit(event: { preventDefault: () => void }) {
    event.preventDefault();
    field.current?.focus();
    if (canSave) saving.mutate(text);
  }

  function onKeyDown(event: KeyboardEvent<HTMLTextAreaElement>) {
    if (event.nativeEvent.isComposing) return;
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) submit(event);
    // Hands the keys back to the player, and keeps the draft.
    if (event.key === "Escape") event.currentTarget.closest("form")?.focus();
  }

  return (
    <form className={styles.form} tabIndex={-1} onSubmit={submit}>
      <textarea
        ref={field}
        className={`input ${styles.textarea}`}
        aria-label={label}
        placeholder={`${label}…`}
        dir="auto"
        value={text}
        readOnly={isSaving}
        onChange={(event) => setDraft(event.target.value)}
        onKeyDown={onKeyDown}
      />
      <Trouble outcome="Not saved" error={saving.error} />
      <div className={styles.formActions}>
        <span className={styles.hint}>Ctrl+Enter saves</span>
        {isEdit && (
          <button type="button" className="button small" onClick={end}>
            Cancel
          </button>
        )}
        <button type="submit" className="button small primary" disabled={!canSave}>
          {isEdit ? "Save" : "Add note"}
        </button>
      </div>
    </form>
  );
}
