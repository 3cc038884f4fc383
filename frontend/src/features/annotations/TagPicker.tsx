import { useQuery } from "@tanstack/react-query";
import { type KeyboardEvent, useState } from "react";
import { LIMITS, projectTagsQuery } from "../../api/annotations";
import { formatCount } from "../../ui/format";
import { Visible } from "../../ui/payload/Visible";
import { actOnKey } from "../../ui/useShortcuts";
import { useProject } from "../shell/useProject";
import styles from "./annotations.module.css";

const MOST_SUGGESTIONS = 8;

interface Props {
  /** What Enter does with the typed name, such as "Add". */
  verb: string;
  except?: string[];
  onPick: (name: string) => void;
}

/** A field for a tag's name, with the project's tags that match it. They are matched here, so nothing typed is sent. */
export function TagPicker({ verb, except = [], onPick }: Props) {
  const { data: inUse } = useQuery(projectTagsQuery(useProject().project.id));
  const [typed, setTyped] = useState("");
  const [name, wanted] = [typed.trim(), typed.trim().toLowerCase()];
  const taken = new Set(except.map((tag) => tag.toLowerCase()));
  const known = inUse?.find((tag) => tag.name.toLowerCase() === wanted);
  const matches = (inUse ?? [])
    .filter((tag) => tag !== known && tag.name.toLowerCase().includes(wanted) && !taken.has(tag.name.toLowerCase()))
    .slice(0, MOST_SUGGESTIONS);

  function moveFocus(event: KeyboardEvent<HTMLFormElement>) {
    const stops = [...event.currentTarget.querySelectorAll<HTMLElement>("input, button")];
    const at = stops.indexOf(event.target as HTMLElement);
    actOnKey(event, { ArrowDown: () => stops[at + 1]?.focus(), ArrowUp: () => stops[at - 1]?.focus() });
  }

  return (
    <form
      className={styles.picker}
      onKeyDown={moveFocus}
      onSubmit={(event) => {
        event.preventDefault();
        if (name) onPick(known?.name ?? name);
      }}
    >
      <input
        className="input"
        aria-label="Tag"
        placeholder="Name of a tag"
        autoComplete="off"
        dir="auto"
        maxLength={LIMITS.tag}
        value={typed}
        onChange={(event) => setTyped(event.target.value)}
      />
      {name && (
        <button type="submit" className="menu-item">
          <span className="one-line">
            {verb} “<bdi>{known?.name ?? name}</bdi>”
          </span>
          <kbd aria-hidden>↵</kbd>
        </button>
      )}
      {matches.map((tag) => (
        <button key={tag.name} type="button" className="menu-item" onClick={() => onPick(tag.name)}>
          <bdi className="one-line">
            <Visible>{tag.name}</Visible>
          </bdi>
          <span className="faint numerals">{formatCount(tag.conversations)}</span>
        </button>
      ))}
      {inUse?.length === 0 && !name && <p className="menu-heading">This project has no tags yet.</p>}
    </form>
  );
}
