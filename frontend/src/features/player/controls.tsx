import type { LucideIcon } from "lucide-react";
import { type ReactNode, useRef } from "react";
import { Popover } from "../../ui/Popover";
import { useShortcuts } from "../../ui/useShortcuts";
import styles from "./PlayerBar.module.css";

interface ButtonProps {
  label: string;
  shortcut: string;
  Icon: LucideIcon;
  isOff?: boolean;
  onClick: () => void;
}

export function PlayerButton({ label, shortcut, Icon, isOff = false, onClick }: ButtonProps) {
  return (
    // Not `disabled`, which would drop the focus at either end.
    <button
      type="button"
      className={`button quiet square ${styles.icon}`}
      aria-label={label}
      aria-keyshortcuts={shortcut}
      aria-disabled={isOff}
      title={`${label} (${shortcut})`}
      onClick={onClick}
    >
      <Icon />
    </button>
  );
}

interface MenuProps {
  label: string;
  shortcut: string;
  trigger: ReactNode;
  /** It changes what is played, which must be plain at a glance. */
  isSet?: boolean;
  children: (close: () => void) => ReactNode;
}

export function Menu({ label, shortcut, trigger, isSet = false, children }: MenuProps) {
  const holder = useRef<HTMLDivElement>(null);
  useShortcuts({ [shortcut]: () => holder.current?.querySelector("button")?.click() });
  return (
    <div ref={holder} className={styles.menu}>
      <Popover
        label={label}
        triggerClass={`button quiet ${isSet ? styles.set : styles.unset}`}
        trigger={
          <span className={styles.trigger} title={`${label} (${shortcut.toUpperCase()})`}>
            {trigger}
          </span>
        }
      >
        {children}
      </Popover>
    </div>
  );
}
