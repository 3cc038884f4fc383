import { useId } from "react";
import styles from "./Segments.module.css";

interface Props<Name extends string> {
  label: string;
  /** One without words is not offered. */
  choices: Record<Name, string | false>;
  chosen: Name;
  onChoose: (name: Name) => void;
  isSmall?: boolean;
}

/** Radio buttons, drawn as one control. */
export function Segments<Name extends string>({ label, choices, chosen, onChoose, isSmall }: Props<Name>) {
  const group = useId();
  const names = (Object.keys(choices) as Name[]).filter((name) => choices[name]);
  return (
    <div className={styles.segments} role="radiogroup" aria-label={label} data-small={isSmall}>
      {names.map((name) => (
        <label key={name}>
          <input type="radio" name={group} checked={name === chosen} onChange={() => onChoose(name)} />
          {choices[name]}
        </label>
      ))}
    </div>
  );
}
