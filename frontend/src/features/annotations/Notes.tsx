import { Pencil } from "lucide-react";
import { type ReactNode, useRef } from "react";
import { addNote, editNote, type Note } from "../../api/annotations";
import { Clamp } from "../../ui/payload/Clamp";
import { Visible } from "../../ui/payload/Visible";
import { useDraft } from "../shell/useDraft";
import styles from "./annotations.module.css";
import { Entry } from "./Entry";
import { Group } from "./Group";
import { NoteForm } from "./NoteForm";
import { type Target, useNotes, useRights } from "./useAnnotations";

export function Notes({ conversationId, eventId, linkTo }: Target & { linkTo?: (eventId: string) => ReactNode }) {
  const notes = useNotes(conversationId);
  const form = useRights().mayWrite && (
    <NoteForm
      conversationId={conversationId}
      draftName={`new note ${conversationId} ${eventId}`}
      label={`Add a note on this ${eventId ? "step" : "conversation"}`}
      save={(text) => addNote(conversationId, { text, event_id: eventId })}
    />
  );
  return (
    <Group title="Notes" query={notes} eventId={eventId} form={form}>
      {(note) => (
        <NoteEntry
          key={note.id}
          conversationId={conversationId}
          note={note}
          place={note.event_id && linkTo?.(note.event_id)}
        />
      )}
    </Group>
  );
}

function NoteEntry({ conversationId, note, place }: { conversationId: string; note: Note; place: ReactNode }) {
  const draftName = `note ${note.id}`;
  const { draft, setDraft } = useDraft<string>(draftName);
  const button = useRef<HTMLButtonElement>(null);
  const edit = useRights().mayWrite && note.is_own && (
    <button
      ref={button}
      type="button"
      className="button small quiet square"
      aria-label="Edit note"
      title="Edit"
      onClick={(event) => {
        // Safari does not focus a button that is clicked, and the form takes the focus only from here.
        event.currentTarget.focus();
        setDraft(draft ?? note.text);
      }}
    >
      <Pencil />
    </button>
  );
  return (
    <Entry conversationId={conversationId} item={note} place={place} actions={edit}>
      {draft === undefined ? (
        <Clamp>
          <p className={styles.words} dir="auto">
            <Visible>{note.text}</Visible>
          </p>
        </Clamp>
      ) : (
        <NoteForm
          conversationId={conversationId}
          draftName={draftName}
          label="Text of the note"
          save={(text) => editNote(note.id, text)}
          onEdited={() => button.current?.focus()}
        />
      )}
    </Entry>
  );
}
