import type { EventDetail } from "../../api/types";
import { formatDuration, formatExactTime } from "../../ui/format";
import { Clamp } from "../../ui/payload/Clamp";
import type { Fields } from "../../ui/payload/json";
import { Value } from "../../ui/payload/Value";
import styles from "./Attributes.module.css";
import { Absent, Section } from "./Section";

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
      {detail.span_events.map((event, at) => (
        <FieldsSection
          // biome-ignore lint/suspicious/noArrayIndexKey: a recorded list never changes
          key={at}
          title={`Span event ${at + 1}`}
          note={noteOn(event)}
          fields={event.attributes}
        />
      ))}
      {detail.log_records.map((record, at) => (
        <FieldsSection
          // biome-ignore lint/suspicious/noArrayIndexKey: a recorded list never changes
          key={at}
          title={`Log record ${at + 1}`}
          note={noteOn(record)}
          fields={record.attributes}
          body={record.body}
        />
      ))}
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
  const names = Object.keys(fields).sort(new Intl.Collator("en", { numeric: true }).compare);
  return (
    <Section title={title} note={note} copies={body == null ? fields : { body, attributes: fields }}>
      {names.length === 0 && body == null ? (
        <Absent>No attributes.</Absent>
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
          {names.map((name) => (
            <div key={name}>
              <dt>
                <code>{name}</code>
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
    </Section>
  );
}
