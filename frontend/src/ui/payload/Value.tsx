import { use, useMemo } from "react";
import { Clamped } from "./Clamp";
import { revealControls } from "./controls";
import { beginningOf, entriesOf, formatJson, needsQuotes, weighsMore } from "./json";
import styles from "./payload.module.css";
import { ENOUGH_TEXT_TO_FILL_A_CLAMP, Text } from "./Text";
import { Visible } from "./Visible";

const ENOUGH_TO_FILL_A_CLAMP = 60;
/** Past these, a table has no room or is slow to draw, and the value is shown as JSON. */
const MOST = { depth: 6, weight: 250_000 };

/** Any recorded value, as a table of its fields. Text keeps its line breaks, where JSON would escape them. */
export function Value({ value, depth = 0 }: { value: unknown; depth?: number }) {
  const isClamped = use(Clamped);
  if (typeof value === "string" && !needsQuotes(value)) return <Text>{value}</Text>;
  if (hasParts(value) && (depth >= MOST.depth || weighsMore(value, MOST.weight))) return <Json value={value} />;
  const entries = entriesOf(value);
  if (entries.length === 0) {
    return (
      <code className={styles.scalar} data-type={typeof value}>
        {revealControls(formatJson(value))}
      </code>
    );
  }
  return (
    <dl className={Array.isArray(value) ? styles.items : styles.fields}>
      {(isClamped ? entries.slice(0, ENOUGH_TO_FILL_A_CLAMP) : entries).map(([name, item]) => (
        <div key={name} data-nested={hasParts(item)}>
          <dt>
            <Visible>{name}</Visible>
          </dt>
          <dd>
            <Value value={item} depth={depth + 1} />
          </dd>
        </div>
      ))}
    </dl>
  );
}

export function Json({ value }: { value: unknown }) {
  // Each part takes a line, so these overflow any clamp, and the rest is formatted only once it is asked for.
  const isClamped = use(Clamped);
  const json = useMemo(
    () => formatJson(isClamped ? beginningOf(value, ENOUGH_TO_FILL_A_CLAMP, ENOUGH_TEXT_TO_FILL_A_CLAMP + 1) : value),
    [value, isClamped],
  );
  return <Text as="json">{json}</Text>;
}

function hasParts(value: unknown): boolean {
  return typeof value === "object" && value !== null && (Array.isArray(value) ? value : Object.keys(value)).length > 0;
}
