import { type LucideIcon, X } from "lucide-react";
import { type ReactNode, useRef } from "react";
import { Popover } from "../../../ui/Popover";
import styles from "./FilterBar.module.css";

interface Props {
  label: string;
  Icon: LucideIcon;
  value: string | undefined;
  onClear: () => void;
  children: (close: () => void) => ReactNode;
}

export function FilterChip({ label, Icon, value, onClear, children }: Props) {
  const chip = useRef<HTMLDivElement>(null);

  function clear() {
    // The button that was pressed is about to go, and the focus would be lost with it.
    chip.current?.querySelector("button")?.focus();
    onClear();
  }

  const trigger = (
    <>
      <Icon /> {label}{" "}
      {value && (
        <strong className="one-line" title={value}>
          <bdi>{value}</bdi>
        </strong>
      )}
    </>
  );
  return (
    <div ref={chip} className={styles.chip} data-active={Boolean(value)}>
      <Popover label={`Filter by ${label.toLowerCase()}`} trigger={trigger} triggerClass={styles.trigger}>
        {children}
      </Popover>
      {value && (
        <button type="button" className={styles.clear} aria-label={`Clear ${label.toLowerCase()}`} onClick={clear}>
          <X />
        </button>
      )}
    </div>
  );
}
