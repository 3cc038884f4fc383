import { Plus } from "lucide-react";
import { type FormEvent, useId, useRef, useState } from "react";
import { flushSync } from "react-dom";
import { addScore, LIMITS, type NewScore } from "../../api/annotations";
import styles from "./annotations.module.css";
import { readResult } from "./scores";
import { Trouble } from "./Trouble";
import { type Target, useChange, useScores } from "./useAnnotations";

const MOST_SUGGESTIONS = 50;

export function ScoreForm({ conversationId, eventId }: Target) {
  const [isOpen, setOpen] = useState(false);
  const holder = useRef<HTMLDivElement>(null);
  const namesId = useId();
  const names = [...new Set(useScores(conversationId).data?.map(({ name }) => name))].slice(0, MOST_SUGGESTIONS);
  const saving = useChange(conversationId, "scores", (score: NewScore) => addScore(conversationId, score), {
    onDone: () => show(false),
  });

  function show(open: boolean) {
    flushSync(() => setOpen(open));
    holder.current?.querySelector<HTMLElement>("input, button")?.focus();
    holder.current?.scrollIntoView({ block: "nearest" });
  }

  function submit(event: FormEvent<HTMLFormElement>) {
    event.preventDefault();
    const typed = (name: string) => String(new FormData(event.currentTarget).get(name));
    const score = { name: typed("name"), comment: typed("comment"), event_id: eventId, ...readResult(typed("result")) };
    if (!saving.isPending) saving.mutate(score);
  }

  const field = { className: "input", autoComplete: "off", dir: "auto" };
  return (
    <div ref={holder} className={styles.scoring}>
      {isOpen ? (
        <form className={styles.scoreForm} aria-label="New score" onSubmit={submit}>
          <label className="field">
            Name
            <input {...field} name="name" placeholder="accuracy" list={namesId} maxLength={LIMITS.name} required />
          </label>
          <label className="field">
            Number or label
            <input {...field} name="result" placeholder="0.8, or pass" maxLength={LIMITS.name} required />
          </label>
          <label className="field">
            Comment
            <input {...field} name="comment" placeholder="Optional" />
          </label>
          <datalist id={namesId}>
            {names.map((name) => (
              <option key={name} value={name} />
            ))}
          </datalist>
          <Trouble outcome="Not saved" error={saving.error} />
          <div className={styles.formActions}>
            <button type="button" className="button small" onClick={() => show(false)}>
              Cancel
            </button>
            <button type="submit" className="button small primary">
              Save score
            </button>
          </div>
        </form>
      ) : (
        <button type="button" className="button small" onClick={() => show(true)}>
          <Plus /> {eventId ? "Score this step" : "Score this conversation"}
        </button>
      )}
    </div>
  );
}
