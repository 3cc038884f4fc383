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
  return (
    <>
      <FieldsSection title="Attributes" fields={detail.attributes} />
      {detail.span_events.map(({ name, time, attributes }, at) => (
        <FieldsSection
          // biome-ignore lint/suspicious/noArrayIndexKey: a recorded list never changes
          key={at}
          title={`Span event ${at + 1}`}
          note={`${name}, ${formatDuration(Math.max(0, Date.parse(time) - Date.parse(detail.start_time)))} in`}
          fields={attributes}
        />
      ))}
      <FieldsSection title="Resource" fields={detail.resource} />
      <FieldsSection title="Span" fields={span} />
    </>
  );
}

function FieldsSection({ title, note, fields }: { title: string; note?: string; fields: Fields }) {
  const names = Object.keys(fields).sort(new Intl.Collator("en", { numeric: true }).compare);
  return (
    <Section title={title} note={note} copies={fields}>
      {names.length === 0 ? (
        <Absent>No attributes.</Absent>
      ) : (
        <dl className={styles.table}>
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
