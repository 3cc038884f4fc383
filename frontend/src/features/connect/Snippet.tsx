import { CopyButton } from "../../ui/CopyButton";
import styles from "./ConnectPage.module.css";

interface Props {
  what: string;
  code: string;
  /** Text to point out, where the code has it. */
  marked?: string;
}

export function Snippet({ what, code, marked }: Props) {
  const [before, after] = marked ? code.split(marked) : [code];
  return (
    <figure className={styles.snippet} aria-label={what}>
      <pre>
        {before}
        {after !== undefined && <mark>{marked}</mark>}
        {after}
      </pre>
      <CopyButton what={what} text={code} />
    </figure>
  );
}
