import { asText } from "../../../ui/payload/json";
import { Visible } from "../../../ui/payload/Visible";
import styles from "./kinds.module.css";

export function MemoryKey({ name }: { name: unknown }) {
  if (name == null) return null;
  return (
    <code className={styles.memoryKey}>
      <Visible>{asText(name)}</Visible>
    </code>
  );
}
