import { Search, X } from "lucide-react";
import { useId, useRef, useState } from "react";
import { useShortcuts } from "../../../ui/useShortcuts";
import styles from "./SearchBox.module.css";

/** Searches on Enter and not on each key, since only whole words match. */
export function SearchBox({ q = "", onSearch }: { q: string | undefined; onSearch: (q: string) => void }) {
  const hintId = useId();
  const input = useRef<HTMLInputElement>(null);
  const [draft, setDraft] = useState({ of: q, text: q });
  if (draft.of !== q) setDraft({ of: q, text: q });
  useShortcuts({ "/": () => input.current?.select() });

  function clear() {
    setDraft({ of: q, text: "" });
    input.current?.focus();
    if (q) onSearch("");
  }

  return (
    <form
      className={styles.box}
      onSubmit={(event) => {
        event.preventDefault();
        onSearch(draft.text.trim());
      }}
    >
      <Search />
      <input
        ref={input}
        type="search"
        aria-label="Search conversations"
        aria-describedby={hintId}
        aria-keyshortcuts="/"
        placeholder="Search messages, tool calls and attributes"
        autoComplete="off"
        spellCheck={false}
        dir="auto"
        value={draft.text}
        onChange={(event) => setDraft({ of: q, text: event.target.value })}
      />
      <span id={hintId} className={styles.hint}>
        whole words, <code>"a phrase"</code>, <code>key=value</code>
      </span>
      {draft.text.trim() !== q && (
        <button type="submit" className="button small primary">
          Search
        </button>
      )}
      {draft.text || q ? (
        <button type="button" className="button small square quiet" aria-label="Clear search" onClick={clear}>
          <X />
        </button>
      ) : (
        <kbd aria-hidden>/</kbd>
      )}
    </form>
  );
}
