import { type CSSProperties, type ReactNode, type ToggleEvent, useId, useRef, useState } from "react";
import { flushSync } from "react-dom";
import styles from "./Popover.module.css";

const WIDTH = 272;
const MARGIN = 8;
/** With less room below its button, as a table's last row may have, it opens upwards. */
const LEAST_HEIGHT = 120;

interface Props {
  label: string;
  trigger: ReactNode;
  triggerClass: string | undefined;
  /** Mounted afresh at each opening, so that a form in it starts from the current values. */
  children: (close: () => void) => ReactNode;
}

/** The browser's own popover, which closes on Escape or a click outside and hands the focus back. */
export function Popover({ label, trigger, triggerClass, children }: Props) {
  const id = useId();
  const button = useRef<HTMLButtonElement>(null);
  const panel = useRef<HTMLDivElement>(null);
  const [place, setPlace] = useState<CSSProperties | null>(null);

  function prepare({ newState }: ToggleEvent) {
    if (newState !== "open" || !button.current) return;
    const { top, bottom, left } = button.current.getBoundingClientRect();
    const rightmost = window.innerWidth - WIDTH - MARGIN;
    const room = window.innerHeight - bottom;
    const upright =
      room < LEAST_HEIGHT && top > room
        ? { bottom: window.innerHeight - top + 4, maxHeight: top - 4 - MARGIN }
        : { top: bottom + 4, maxHeight: `calc(100dvh - ${bottom + 4 + MARGIN}px)` };
    // At once, or the popover would be painted empty first.
    flushSync(() => setPlace({ ...upright, width: WIDTH, left: Math.max(MARGIN, Math.min(left, rightmost)) }));
  }

  function settle({ newState }: ToggleEvent) {
    if (newState === "open") panel.current?.querySelector<HTMLElement>("a, button, input")?.focus();
    else setPlace(null);
  }

  return (
    <>
      <button ref={button} type="button" className={triggerClass} popoverTarget={id} aria-haspopup="dialog">
        {trigger}
      </button>
      <div
        ref={panel}
        id={id}
        popover="auto"
        role="dialog"
        aria-label={label}
        className={styles.panel}
        style={place ?? undefined}
        onBeforeToggle={prepare}
        onToggle={settle}
      >
        {place && children(() => panel.current?.hidePopover())}
      </div>
    </>
  );
}
