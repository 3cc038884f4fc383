import { isFields, weighsMore } from "../../../ui/payload/json";
import { Value } from "../../../ui/payload/Value";
import { Visible } from "../../../ui/payload/Visible";
import styles from "./kinds.module.css";

const MOST_WEIGHT = 50_000;

/** Lesser fields at the foot of a card, run together on as few lines as they need. */
export function Details({ value }: { value: unknown }) {
  if (value === null) return null;
  const fields =
    isFields(value) && !weighsMore(value, MOST_WEIGHT) ? Object.entries(value) : [["metadata", value] as const];
  return (
    <dl className={styles.details}>
      {fields.map(([name, item]) => (
        <div key={name}>
          <dt>
            <code>
              <Visible>{name}</Visible>
            </code>
          </dt>
          <dd>
            <Value value={item} depth={1} />
          </dd>
        </div>
      ))}
    </dl>
  );
}
