import styles from "./erasure.module.css";

interface Props<Value extends string> {
  label: string;
  options: [Value, string][];
  value: Value;
  onChange: (value: Value) => void;
}

export function Choice<Value extends string>({ label, options, value, onChange }: Props<Value>) {
  return (
    <label className="field">
      {label}
      <select
        className={`input ${styles.choice}`}
        value={value}
        onChange={(event) => onChange(event.target.value as Value)}
      >
        {options.map(([each, name]) => (
          <option key={each} value={each}>
            {name}
          </option>
        ))}
      </select>
    </label>
  );
}
