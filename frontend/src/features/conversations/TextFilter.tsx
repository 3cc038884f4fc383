import type { LucideIcon } from "lucide-react";
import { type InputHTMLAttributes, useId } from "react";
import styles from "./FilterBar.module.css";
import { FilterChip } from "./FilterChip";

interface Props {
  label: string;
  Icon: LucideIcon;
  hint: string;
  value: string | undefined;
  onChange: (value?: string) => void;
  describe?: (value: string) => string;
  input?: InputHTMLAttributes<HTMLInputElement>;
}

export function TextFilter({ label, Icon, hint, value, onChange, describe = String, input }: Props) {
  const hintId = useId();
  return (
    <FilterChip label={label} Icon={Icon} value={value && describe(value)} onClear={() => onChange()}>
      {(close) => (
        <form
          className={styles.form}
          onSubmit={(event) => {
            event.preventDefault();
            onChange(String(new FormData(event.currentTarget).get("value")));
            close();
          }}
        >
          <label className="field">
            {label}
            <input
              className="input"
              name="value"
              defaultValue={value}
              aria-describedby={hintId}
              autoComplete="off"
              spellCheck={false}
              {...input}
            />
          </label>
          <p id={hintId}>{hint}</p>
          <button type="submit" className="button primary">
            Apply
          </button>
        </form>
      )}
    </FilterChip>
  );
}
