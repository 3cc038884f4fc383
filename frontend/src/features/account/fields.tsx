import { useId, useState } from "react";
import styles from "./account.module.css";

interface Props {
  value: string;
  onChange: (value: string) => void;
}

export function CurrentPasswordField({ value, onChange }: Props) {
  return (
    <label className="field">
      Current password
      <input
        className="input"
        type="password"
        autoComplete="current-password"
        required
        value={value}
        onChange={({ target }) => onChange(target.value)}
      />
    </label>
  );
}

/** The second field keeps its form from being sent until the two agree. */
export function NewPasswordFields({ value, onChange }: Props) {
  const hintId = useId();
  const [again, setAgain] = useState("");
  return (
    <>
      <div className="field">
        <label className="field">
          New password
          <input
            className="input"
            type="password"
            autoComplete="new-password"
            aria-describedby={hintId}
            required
            value={value}
            onChange={({ target }) => onChange(target.value)}
          />
        </label>
        <p id={hintId} className={styles.hint}>
          At least 8 characters, and not a common one.
        </p>
      </div>
      <label className="field">
        New password, again
        <input
          ref={(field) => field?.setCustomValidity(again === value ? "" : "The two passwords differ.")}
          className="input"
          type="password"
          autoComplete="new-password"
          required
          value={again}
          onChange={({ target }) => setAgain(target.value)}
        />
      </label>
    </>
  );
}
