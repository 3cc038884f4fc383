import { useMemo } from "react";
import type { EventDetail } from "../../api/types";
import { Clamp } from "../../ui/payload/Clamp";
import { Json } from "../../ui/payload/Value";
import { Card, Pair, Section } from "./Section";

/** Input and output in the sender's own shape, and the span that they were read from. */
export function RawJson({ detail }: { detail: EventDetail }) {
  const span = useMemo(() => {
    const { trace_id, span_id, name, start_time, duration_ms, status, scope, resource } = detail;
    const { attributes, span_events, log_records } = detail;
    return {
      trace_id,
      span_id,
      name,
      start_time,
      duration_ms,
      status,
      scope,
      attributes,
      span_events,
      log_records,
      resource,
    };
  }, [detail]);
  return (
    <>
      <Pair>
        <JsonSection title="Input" value={detail.input} />
        <JsonSection title="Output" value={detail.output} />
      </Pair>
      <JsonSection title="Raw span" value={span} />
    </>
  );
}

function JsonSection({ title, value }: { title: string; value: unknown }) {
  return (
    <Section title={title} copies={value}>
      <Card>
        <Clamp tall>
          <Json value={value} />
        </Clamp>
      </Card>
    </Section>
  );
}
