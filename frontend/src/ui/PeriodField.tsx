import { type ReactNode, useId, useState } from "react";
import styles from "./PeriodField.module.css";
import { inLargestUnit, type Period, UNIT_SECONDS, type Unit } from "./period";

const UNITS: Unit[] = ["minute", "hour", "day"];
const LONGEST_SECONDS = 36_600 * UNIT_SECONDS.day;

interface Props {
  label: string;
  hint?: ReactNode;
  seconds: Period;
  /** What a period without an end is called here, if one may be chosen. */
  endless?: string;
  longestSeconds?: number;
  disabled?: boolean;
  /** While the entry is no period, it repeats the last one, and the browser keeps the form from being submitted. */
  onChange: (seconds: Period) => void;
}

interface Entry {
  amount: string;
  unit: Unit | "endless";
}

function entryOf(seconds: Period): Entry {
  if (seconds === null) return { amount: "", unit: "endless" };
  const { amount, unit } = inLargestUnit(seconds);
  return { amount: String(amount), unit };
}

export function PeriodField(props: Props) {
  const { label, hint, seconds, endless, longestSeconds = LONGEST_SECONDS, disabled = false, onChange } = props;
  const id = useId();
  // Kept as typed, or "24 hours" would turn into "1 day" on the way to 240.
  const [typed, setTyped] = useState<Entry & { seconds: Period }>();
  const { amount, unit } = typed?.seconds === seconds ? typed : entryOf(seconds);
  const isEndless = unit === "endless";

  function enter(entry: Entry) {
    const entered = entry.unit === "endless" ? null : Math.round(Number(entry.amount || -1) * UNIT_SECONDS[entry.unit]);
    const next = entered === null || entered >= 0 ? entered : seconds;
    setTyped({ ...entry, seconds: next });
    onChange(next);
  }

  return (
    <div className={styles.period}>
      <label htmlFor={id}>{label}</label>
      <div>
        <input
          id={id}
          type="number"
          className="input"
          aria-describedby={hint ? `${id}-hint` : undefined}
          required
          min={0}
          max={isEndless ? undefined : longestSeconds / UNIT_SECONDS[unit]}
          step="any"
          disabled={disabled || isEndless}
          value={isEndless ? "" : amount}
          onChange={({ target }) => enter({ amount: target.value, unit })}
        />
        <select
          className="input"
          aria-label={`${label}: unit`}
          disabled={disabled}
          value={unit}
          onChange={({ target }) => enter({ amount, unit: target.value as Entry["unit"] })}
        >
          {(unit === "second" ? [unit, ...UNITS] : UNITS).map((each) => (
            <option key={each} value={each}>
              {each}s
            </option>
          ))}
          {endless && <option value="endless">{endless}</option>}
        </select>
      </div>
      {hint && (
        <p id={`${id}-hint`} className="faint">
          {hint}
        </p>
      )}
    </div>
  );
}
