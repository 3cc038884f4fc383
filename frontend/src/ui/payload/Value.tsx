import { use } from "react";
import { Clamped } from "./Clamp";
import { entriesOf, formatJson, needsQuotes } from "./json";
import styles from "./payload.module.css";
import { Text } from "./Text";

const ENOUGH_TO_FILL_A_CLAMP = 60;
/** Past these, a table has no room or is slow to draw, and the value is shown as JSON. */
const MOST = { depth: 6, entries: 1000 };

/** Any recorded value, as a table of its fields. Text keeps its line breaks, where JSON would escape them. */
export function Value({ value, depth = 0 }: { value: unknown; depth?: number }) {
  const isClamped = use(Clamped);
  if (typeof value === "string" && !needsQuotes(value)) return <Text>{value}</Text>;
  const entries = entriesOf(value);
  if (entries.length === 0) {
    return (
      <code className={styles.scalar} data-type={typeof value}>
        {formatJson(value)}
      </code>
    );
  }
  if (depth >= MOST.depth || entries.length > MOST.entries) return <Text as="json">{formatJson(value)}</Text>;
  return (
    <dl className={Array.isArray(value) ? styles.items : styles.fields}>
      {(isClamped ? entries.slice(0, ENOUGH_TO_FILL_A_CLAMP) : entries).map(([name, item]) => (
        <div key={name} data-nested={entriesOf(item).length > 0}>
          <dt>{name}</dt>
          <dd>
            <Value value={item} depth={depth + 1} />
          </dd>
        </div>
      ))}
    </dl>
  );
}
