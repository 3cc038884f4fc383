import type { UseQueryResult } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { formatCount } from "../../ui/format";
import styles from "./annotations.module.css";

const SHOWN_AT_ONCE = 50;

interface Props<Item> {
  title: string;
  query: UseQueryResult<Item[]>;
  /** Null for those of the whole conversation and of every step. */
  eventId: string | null;
  actions?: ReactNode;
  form: ReactNode;
  children: (item: Item) => ReactNode;
}

/** The notes or the scores, the latest last and next to the form that adds one. */
export function Group<Item extends { event_id: string | null }>(props: Props<Item>) {
  const { title, query, eventId, actions, form, children } = props;
  const [most, setMost] = useState(SHOWN_AT_ONCE);
  const items = eventId === null ? query.data : query.data?.filter(({ event_id }) => event_id === eventId);
  const noun = title.toLowerCase();

  function absence() {
    if (items) return `No ${noun}${eventId === null ? "" : " on this step"}.`;
    return query.error ? `The ${noun} could not be loaded. ${query.error.message}` : "Loading…";
  }

  return (
    <section className={styles.group} aria-label={title} tabIndex={-1}>
      <header>
        <h3>{title}</h3>
        <span className="faint numerals">{items?.length ? formatCount(items.length) : null}</span>
        {actions}
      </header>
      {items && items.length > most && (
        <button type="button" className="button small" onClick={() => setMost(most + 4 * SHOWN_AT_ONCE)}>
          Show earlier {noun}
        </button>
      )}
      {items?.length ? (
        <ul className={styles.entries}>{items.slice(-most).map((item) => children(item))}</ul>
      ) : (
        !(items && form) && <p className="faint">{absence()}</p>
      )}
      {form}
    </section>
  );
}
