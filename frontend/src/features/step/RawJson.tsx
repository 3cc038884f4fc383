import type { EventDetail } from "../../api/types";
import { Clamp } from "../../ui/payload/Clamp";
import { formatJson } from "../../ui/payload/json";
import { Text } from "../../ui/payload/Text";
import { Card, Pair, Section } from "./Section";

/** Input and output in the sender's own shape, with whatever the overview has no place for, such as tool schemas. */
export function RawJson({ detail }: { detail: EventDetail }) {
  return (
    <Pair>
      <JsonSection title="Input" json={formatJson(detail.input)} />
      <JsonSection title="Output" json={formatJson(detail.output)} />
    </Pair>
  );
}

function JsonSection({ title, json }: { title: string; json: string }) {
  return (
    <Section title={title} copies={json}>
      <Card>
        <Clamp tall>
          <Text as="json">{json}</Text>
        </Clamp>
      </Card>
    </Section>
  );
}
