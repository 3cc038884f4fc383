import { type ReactNode, type ToggleEvent, useId, useRef, useState } from "react";
import { flushSync } from "react-dom";
import styles from "./Popover.module.css";

const WIDTH = 272;
const MARGIN = 8;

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
  const [place, setPlace] = useState<{ top: number; left: number } | null>(null);

  function prepare({ newState }: ToggleEvent) {
    if (newState !== "open" || !button.current) return;
    const { bottom, left } = button.current.getBoundingClientRect();
    const rightmost = window.innerWidth - WIDTH - MARGIN;
    // At once, or the popover would be painted empty first.
    flushSync(() => setPlace({ top: bottom + 4, left: Math.max(MARGIN, Math.min(left, rightmost)) }));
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
        style={place ? { ...place, width: WIDTH, maxHeight: `calc(100dvh - ${place.top + MARGIN}px)` } : undefined}
        onBeforeToggle={prepare}
        onToggle={settle}
      >
        {place && children(() => panel.current?.hidePopover())}
      </div>
    </>
  );
}
