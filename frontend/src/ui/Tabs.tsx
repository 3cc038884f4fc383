import { type KeyboardEvent, type ReactNode, useId } from "react";
import styles from "./Tabs.module.css";

interface Props<Name extends string> {
  label: string;
  /** One without a label is not offered. */
  tabs: Record<Name, ReactNode>;
  selected: Name;
  onSelect: (name: Name) => void;
  listClass?: string;
  panelClass?: string;
  /** When this changes the panel starts afresh, scrolled to its top. */
  panelKey?: string;
  children: ReactNode;
}

export function Tabs<Name extends string>(props: Props<Name>) {
  const { label, tabs, selected, onSelect, listClass = "", panelClass, panelKey, children } = props;
  const id = useId();
  const names = (Object.keys(tabs) as Name[]).filter((name) => tabs[name]);

  function moveByArrow(event: KeyboardEvent) {
    const at = names.indexOf(selected);
    const place = { ArrowLeft: at - 1, ArrowRight: at + 1, Home: 0, End: -1 }[event.key];
    const next = place !== undefined && names.at(place % names.length);
    if (!next) return;
    event.preventDefault();
    onSelect(next);
    document.getElementById(id + next)?.focus();
  }

  return (
    <>
      <div role="tablist" aria-label={label} className={`${styles.list} ${listClass}`} onKeyDown={moveByArrow}>
        {names.map((name) => (
          <button
            key={name}
            id={id + name}
            type="button"
            role="tab"
            className={styles.tab}
            aria-selected={name === selected}
            aria-controls={id}
            tabIndex={name === selected ? 0 : -1}
            onClick={() => onSelect(name)}
          >
            {tabs[name]}
          </button>
        ))}
      </div>
      <div
        key={`${selected} ${panelKey}`}
        id={id}
        role="tabpanel"
        aria-labelledby={id + selected}
        className={panelClass}
        // biome-ignore lint/a11y/noNoninteractiveTabindex: a panel must take the focus to be scrolled by keyboard
        tabIndex={0}
      >
        {children}
      </div>
    </>
  );
}
