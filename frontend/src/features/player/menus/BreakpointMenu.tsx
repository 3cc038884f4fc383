import { Diamond, X } from "lucide-react";
import { type SubmitEvent, useId, useRef, useState } from "react";
import { plural } from "../../../ui/format";
import { IconButton } from "../../../ui/IconButton";
import { KINDS, lookOf } from "../../../ui/kinds";
import type { Step } from "../../replay/outline";
import {
  type Breakpoint,
  type Condition,
  describeBreakpoint,
  LONGEST_TEXT,
  MOST_BREAKPOINTS,
  RULES,
  readBreakpoints,
  toolOf,
  writeBreakpoint,
} from "../breakpoints";
import { Menu } from "../controls";
import styles from "../PlayerBar.module.css";
import type { Player } from "../usePlayer";

const MOST_SUGGESTED_TOOLS = 100;

export function BreakpointMenu({ player }: { player: Player }) {
  const count = player.address.breakpoints.length;
  const trigger = (
    <>
      <Diamond /> <span className={styles.word}>Breakpoints</span> {count > 0 && count}
    </>
  );
  return (
    <Menu label="Breakpoints" shortcut="b" trigger={trigger} isSet={count > 0}>
      {() => <Breakpoints player={player} />}
    </Menu>
  );
}

function Breakpoints({ player: { address, change, stops, steps, search } }: { player: Player }) {
  const { breakpoints } = address;
  const [on, setOn] = useState<Condition>("error");
  const choice = useRef<HTMLSelectElement>(null);
  const hadFocus = useRef(false);

  /** The popover gives the focus to its first button, and passes over the list before it. */
  function startAtChoice() {
    if (hadFocus.current) return;
    hadFocus.current = true;
    choice.current?.focus();
  }

  function add(event: SubmitEvent<HTMLFormElement>) {
    event.preventDefault();
    const value = String(new FormData(event.currentTarget).get("value") ?? "").trim();
    change({ breakpoints: readBreakpoints([...breakpoints, { on, value }].map(writeBreakpoint)) });
  }

  function remove(unwanted: Breakpoint) {
    change({ breakpoints: breakpoints.filter((breakpoint) => breakpoint !== unwanted) });
    choice.current?.focus();
  }

  function reach(breakpoint: Breakpoint): string {
    if (breakpoint.on === "text" && search.isPending) return "Looking…";
    return plural([...stops.values()].filter((holding) => holding.includes(breakpoint)).length, "step");
  }

  const isFull = breakpoints.length >= MOST_BREAKPOINTS;
  return (
    <>
      <form className={styles.form} onSubmit={add} onFocus={startAtChoice}>
        <label className="field">
          Stop playing on
          <select ref={choice} className="input" value={on} onChange={({ target }) => setOn(target.value as Condition)}>
            {Object.entries(RULES).map(([name, { label }]) => (
              <option key={name} value={name}>
                {label}
              </option>
            ))}
          </select>
        </label>
        <ValueField key={on} on={on} steps={steps} />
        <button type="submit" className="button primary" aria-disabled={isFull}>
          {isFull ? `At most ${MOST_BREAKPOINTS} breakpoints` : "Add breakpoint"}
        </button>
      </form>
      {breakpoints.length > 0 && (
        <ul className={styles.footer}>
          {breakpoints.map((breakpoint) => (
            <li key={writeBreakpoint(breakpoint)} className={styles.item}>
              <span className={`one-line ${styles.sentence}`}>{describeBreakpoint(breakpoint)}</span>
              <span className="faint numerals">{reach(breakpoint)}</span>
              <IconButton
                Icon={X}
                label={`Remove the breakpoint on ${describeBreakpoint(breakpoint)}`}
                onClick={() => remove(breakpoint)}
              />
            </li>
          ))}
        </ul>
      )}
    </>
  );
}

function ValueField({ on, steps }: { on: Condition; steps: Step[] }) {
  const listId = useId();
  const { takes } = RULES[on];
  const field = { className: "input", name: "value", required: true };
  if (takes === "nothing") return null;
  if (takes === "number")
    return <input {...field} type="number" min={0} step="any" aria-label="At least" placeholder="At least" />;
  if (takes === "kind") {
    return (
      <select {...field} aria-label="Kind of step">
        {KINDS.map((kind) => (
          <option key={kind} value={kind}>
            {lookOf(kind).label}
          </option>
        ))}
      </select>
    );
  }
  const label = on === "tool" ? "Name of the tool" : "Text to stop on";
  const tools = on === "tool" ? [...new Set(steps.flatMap((step) => toolOf(step) ?? []))] : [];
  return (
    <>
      <input
        {...field}
        aria-label={label}
        placeholder={label}
        maxLength={LONGEST_TEXT}
        pattern=".*\S.*"
        autoComplete="off"
        list={on === "tool" ? listId : undefined}
      />
      <datalist id={listId}>
        {tools.slice(0, MOST_SUGGESTED_TOOLS).map((tool) => (
          <option key={tool} value={tool} />
        ))}
      </datalist>
    </>
  );
}
