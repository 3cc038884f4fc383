import styles from "./charts.module.css";

export interface Reading {
  name: string;
  text: string;
  colour?: string;
  isDashed?: boolean | undefined;
  /** It is what a click would select. */
  isActive?: boolean;
}

interface Props {
  title: string;
  readings: Reading[];
  place: number;
  keys: string;
}

/** On the roomier side of the crosshair. */
export function Tooltip({ title, readings, place, keys }: Props) {
  const side = place < 0.5 ? { left: `${place * 100}%` } : { right: `${(1 - place) * 100}%` };
  return (
    <div className={styles.tooltip} style={side}>
      <strong>{title}</strong>
      {readings.map(({ name, text, colour, isDashed, isActive }) => (
        <div key={name} data-active={isActive}>
          {colour && <Swatch colour={colour} isDashed={isDashed} />}
          <span className="one-line">{name}</span>
          <b className="numerals">{text}</b>
        </div>
      ))}
      <p className={styles.forPointer}>Click or drag to see the conversations</p>
      <p className={styles.forKeys}>{keys}</p>
    </div>
  );
}

export function Swatch({ colour, isDashed }: { colour: string; isDashed?: boolean | undefined }) {
  return <span className={styles.swatch} style={{ color: colour }} data-dashed={isDashed} />;
}
