import { CopyButton } from "./CopyButton";
import { Highlighted } from "./Highlighted";
import styles from "./Snippet.module.css";

interface Props {
  what: string;
  code: string;
  marked?: string;
  /** For what is not code. */
  isPlain?: boolean;
}

export function Snippet({ what, code, marked, isPlain = false }: Props) {
  return (
    <figure className={styles.snippet} aria-label={what}>
      <pre>{isPlain ? code : <Highlighted code={code} marked={marked} />}</pre>
      <CopyButton what={what} text={code} />
    </figure>
  );
}
