import { type InputHTMLAttributes, type ReactNode, useId } from "react";
import styles from "./FilterBar.module.css";

interface Props {
  hint?: string;
  onApply: (entered: Partial<Record<string, string>>) => void;
  children: ReactNode;
}

export function FilterForm({ hint, onApply, children }: Props) {
  const hintId = useId();
  return (
    <form
      className={`menu-section ${styles.form}`}
      aria-describedby={hint && hintId}
      onSubmit={(event) => {
        event.preventDefault();
        onApply(Object.fromEntries([...new FormData(event.currentTarget)].map(([name, text]) => [name, String(text)])));
      }}
    >
      {children}
      {hint && <p id={hintId}>{hint}</p>}
      <button type="submit" className="button primary">
        Apply
      </button>
    </form>
  );
}

export type InputProps = InputHTMLAttributes<HTMLInputElement>;

export function FilterInput({ label, ...input }: InputProps & { label: string }) {
  return (
    <label className="field">
      {label}
      <input className="input" autoComplete="off" spellCheck={false} {...input} />
    </label>
  );
}
