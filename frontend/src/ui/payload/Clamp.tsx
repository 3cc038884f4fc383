import { ChevronDown, ChevronUp } from "lucide-react";
import { createContext, type FocusEvent, type ReactNode, useLayoutEffect, useRef, useState } from "react";
import styles from "./payload.module.css";

/** True within a closed Clamp. A huge value then draws only more than enough to fill it. */
export const Clamped = createContext(false);

interface Props {
  startsOpen?: boolean;
  /** For what a step produced, which deserves more room than what went into it. */
  tall?: boolean;
  /** For a list that should fit on one screen. */
  brief?: boolean;
  children: ReactNode;
}

/** Limits the height of long content until it is asked for in full. */
export function Clamp({ startsOpen = false, tall = false, brief = false, children }: Props) {
  const frame = useRef<HTMLDivElement>(null);
  const content = useRef<HTMLDivElement>(null);
  const [isOpen, setOpen] = useState(startsOpen);
  const [overflows, setOverflows] = useState(false);

  useLayoutEffect(() => {
    const [outer, inner] = [frame.current, content.current];
    if (isOpen || !outer || !inner) return;
    const measure = () => setOverflows(inner.offsetHeight > outer.clientHeight + 1);
    const observer = new ResizeObserver(measure);
    observer.observe(inner);
    measure();
    return () => observer.disconnect();
  }, [isOpen]);

  function toggle() {
    setOpen(!isOpen);
    if (isOpen) requestAnimationFrame(() => frame.current?.scrollIntoView({ block: "nearest" }));
  }

  function openIfTabbedInto({ target }: FocusEvent) {
    if (overflows && target.matches(":focus-visible")) setOpen(true);
  }

  return (
    <div>
      <div
        ref={frame}
        className={isOpen ? undefined : styles.clamp}
        data-tall={tall}
        data-brief={brief}
        data-overflows={overflows}
        onFocusCapture={openIfTabbedInto}
      >
        <div ref={content}>
          <Clamped value={!isOpen}>{children}</Clamped>
        </div>
      </div>
      {overflows && (
        <button type="button" className={styles.more} aria-expanded={isOpen} onClick={toggle}>
          {isOpen ? <ChevronUp /> : <ChevronDown />} {isOpen ? "Show less" : "Show all"}
        </button>
      )}
    </div>
  );
}
