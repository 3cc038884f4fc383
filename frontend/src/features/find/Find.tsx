import { ChevronDown, ChevronUp, Search, X } from "lucide-react";
import { type KeyboardEvent, useEffect, useRef, useState } from "react";
import { formatCount, plural } from "../../ui/format";
import { Notice } from "../../ui/Notice";
import { useShortcuts } from "../../ui/useShortcuts";
import { LONGEST_TEXT } from "../player/breakpoints";
import { PlayerButton } from "../player/controls";
import type { Step } from "../replay/outline";
import styles from "./Find.module.css";
import { HitList } from "./HitList";
import type { Finding } from "./useHits";

interface Props {
  text: string;
  onText: (text: string) => void;
  finding: Finding;
  current: Step | undefined;
  onSelect: (eventId: string, isPassing?: boolean) => void;
}

export function Find({ text, onText, finding, current, onSelect }: Props) {
  const { hits, repeats, isAsked, isPending, error } = finding;
  const field = useRef<HTMLInputElement>(null);
  const cameFrom = useRef<Element | null>(null);
  const here = current?.index ?? -1;
  const at = hits.findIndex(({ step }) => step === current);

  function go(direction: 1 | -1, isPassing = false) {
    const before = hits.findLast(({ step }) => step.index < here) ?? hits.at(-1);
    const hit = direction < 0 ? before : (hits.find(({ step }) => step.index > here) ?? hits[0]);
    if (hit) onSelect(hit.event_id, isPassing);
  }

  // Enter often comes before the answer does.
  const [wanted, setWanted] = useState<1 | -1 | null>(null);
  useEffect(() => {
    if (wanted === null || isPending) return;
    setWanted(null);
    go(wanted);
  });

  function onKeyDown(event: KeyboardEvent) {
    if (event.nativeEvent.isComposing) return;
    const direction = ({ Enter: event.shiftKey ? -1 : 1, ArrowDown: 1, ArrowUp: -1 } as const)[event.key];
    if (direction) setWanted(direction);
    else if (event.key === "Escape") leave();
    else return;
    event.preventDefault();
  }

  function leave() {
    field.current?.blur();
    if (cameFrom.current instanceof HTMLElement) cameFrom.current.focus();
    cameFrom.current = null;
  }

  function clear() {
    onText("");
    field.current?.focus();
  }

  useShortcuts({
    "/": () => {
      cameFrom.current = document.activeElement;
      field.current?.focus();
      field.current?.select();
    },
    n: ({ repeat }) => go(1, repeat),
    N: ({ repeat }) => go(-1, repeat),
    ...(text && { Escape: () => onText("") }),
  });

  const count = at < 0 ? plural(hits.length, "step") : `${formatCount(at + 1)} of ${formatCount(hits.length)}`;
  const label = finding.readsPayloads ? "Find in this conversation" : "Find a step by name";
  return (
    <search className={styles.find} aria-label="Conversation">
      <div className={styles.field}>
        <Search className="faint" />
        <input
          ref={field}
          type="search"
          aria-label={label}
          aria-keyshortcuts="/"
          placeholder={label}
          autoComplete="off"
          spellCheck={false}
          maxLength={LONGEST_TEXT}
          value={text}
          onChange={({ target }) => onText(target.value)}
          onKeyDown={onKeyDown}
        />
        <span className="faint numerals" role="status">
          {isAsked && !error && (isPending ? "Looking…" : hits.length > 0 ? count : "Not found")}
        </span>
        {text ? (
          <>
            <PlayerButton
              label="Previous hit"
              shortcut="Shift+N"
              Icon={ChevronUp}
              isOff={!hits[0]}
              onClick={() => go(-1)}
            />
            <PlayerButton label="Next hit" shortcut="N" Icon={ChevronDown} isOff={!hits[0]} onClick={() => go(1)} />
            <PlayerButton label="Stop finding" shortcut="Escape" Icon={X} onClick={clear} />
          </>
        ) : (
          <kbd aria-hidden>/</kbd>
        )}
      </div>
      {isAsked && error && (
        <Notice banner tone="warning" role="alert">
          {error.message}{" "}
          <button type="button" className="link" onClick={() => finding.retry()}>
            Try again
          </button>
        </Notice>
      )}
      {hits.length > 0 && <HitList hits={hits} selectedAt={at} onSelect={onSelect} />}
      {repeats > 0 && (
        <label className={styles.repeats}>
          <input
            type="checkbox"
            checked={finding.showsRepeats}
            onChange={({ target }) => finding.setShowsRepeats(target.checked)}
          />
          Show {plural(repeats, "repeat")} in resent history
        </label>
      )}
    </search>
  );
}
