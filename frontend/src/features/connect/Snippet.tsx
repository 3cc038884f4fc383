import { CopyButton } from "../../ui/CopyButton";
import { Highlighted } from "../../ui/Highlighted";
import styles from "./ConnectPage.module.css";

interface Props {
  what: string;
  code: string;
  marked?: string;
}

export function Snippet({ what, code, marked }: Props) {
  return (
    <figure className={styles.snippet} aria-label={what}>
      <pre>
        <Highlighted code={code} marked={marked} />
      </pre>
      <CopyButton what={what} text={code} />
    </figure>
  );
}
