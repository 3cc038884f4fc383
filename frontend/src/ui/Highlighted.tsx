import styles from "./Highlighted.module.css";
import { highlight } from "./highlight";

/** `marked` is text to point out: the tokens that hold it stand out. */
export function Highlighted({ code, marked }: { code: string; marked?: string }) {
  return highlight(code).map(({ type, text, start }) => (
    <span key={start} className={marked && text.includes(marked) ? styles.marked : styles[type]}>
      {text}
    </span>
  ));
}
