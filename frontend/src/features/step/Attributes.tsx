import { useMemo, useState } from "react";
import type { EventDetail } from "../../api/types";
import { formatDuration, formatExactTime } from "../../ui/format";
import { Clamp } from "../../ui/payload/Clamp";
import { Gradually, useGradually } from "../../ui/payload/Gradually";
import type { Fields } from "../../ui/payload/json";
import { Value } from "../../ui/payload/Value";
import { Visible } from "../../ui/payload/Visible";
import styles from "./Attributes.module.css";
import { Absent, Section } from "./Section";

const ROWS_AT_ONCE = 50;
const WORTH_FILTERING = 20;

export function Attributes({ detail }: { detail: EventDetail }) {
  const span = {
    "Trace id": detail.trace_id,
    "Span id": detail.span_id,
    Started: formatExactTime(detail.start_time),
    ...(detail.scope !== null && { Instrumentation: detail.scope }),
  };
  const noteOn = ({ name, time }: { name: string; time: string }) =>
    [name, `${formatDuration(Math.max(0, Date.parse(time) - Date.parse(detail.start_time)))} in`]
      .filter(Boolean)
      .join(", ");
  return (
    <>
      <FieldsSection title="Attributes" fields={detail.attributes} />
      <Gradually items={detail.span_events} atOnce={20} noun="span event">
        {(event, at) => (
          <FieldsSection key={at} title={`Span event ${at + 1}`} note={noteOn(event)} fields={event.attributes} />
        )}
      </Gradually>
      <Gradually items={detail.log_records} atOnce={20} noun="log record">
        {(record, at) => (
          <FieldsSection
            key={at}
            title={`Log record ${at + 1}`}
            note={noteOn(record)}
            fields={record.attributes}
            body={record.body}
          />
        )}
      </Gradually>
      <FieldsSection title="Resource" fields={detail.resource} />
      <FieldsSection title="Span" fields={span} />
    </>
  );
}

interface FieldsProps {
  title: string;
  note?: string;
  fields: Fields;
  /** A log record's, which is kept apart since an attribute may have any name. */
  body?: unknown;
}

function FieldsSection({ title, note, fields, body }: FieldsProps) {
  const [wanted, setWanted] = useState("");
  const names = useMemo(() => Object.keys(fields).sort(new Intl.Collator("en", { numeric: true }).compare), [fields]);
  const matching = names.filter((name) => name.toLowerCase().includes(wanted.trim().toLowerCase()));
  const { shown, more } = useGradually(matching, ROWS_AT_ONCE, "attribute");
  const filter = names.length > WORTH_FILTERING && (
    <input
      type="search"
      className={`input ${styles.filter}`}
      aria-label={`Filter ${title.toLowerCase()} by name`}
      placeholder="Filter by name"
      value={wanted}
      onChange={({ target }) => setWanted(target.value)}
    />
  );
  return (
    <Section title={title} note={note} action={filter} copies={body == null ? fields : { body, attributes: fields }}>
      {matching.length === 0 && body == null ? (
        <Absent>{names.length === 0 ? "No attributes." : "No attribute has such a name."}</Absent>
      ) : (
        <dl className={styles.table}>
          {body != null && (
            <div>
              <dt>Body</dt>
              <dd>
                <Clamp>
                  <Value value={body} />
                </Clamp>
              </dd>
            </div>
          )}
          {shown.map((name) => (
            <div key={name}>
              <dt>
                <code>
                  <Visible>{name}</Visible>
                </code>
              </dt>
              <dd>
                <Clamp>
                  <Value value={fields[name]} />
                </Clamp>
              </dd>
            </div>
          ))}
        </dl>
      )}
      {more}
    </Section>
  );
}
