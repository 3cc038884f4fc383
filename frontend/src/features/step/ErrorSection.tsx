import type { StepError } from "../../api/types";
import { Clamp } from "../../ui/payload/Clamp";
import { Text } from "../../ui/payload/Text";
import { Visible } from "../../ui/payload/Visible";
import styles from "./kinds/kinds.module.css";
import { Card, Section } from "./Section";

export function ErrorSection({ error }: { error: StepError | null }) {
  const { type, message, stacktrace } = error ?? {};
  return (
    <Section title="Error" copies={[type, message, stacktrace].filter(Boolean).join("\n") || null}>
      <Card tone="danger">
        {type && (
          <code className={styles.verdict}>
            <Visible>{type}</Visible>
          </code>
        )}
        <Clamp>
          <Text>{message || "The sender gave no message."}</Text>
        </Clamp>
        {stacktrace && (
          <details className={styles.stack}>
            <summary>Stack trace</summary>
            <Text as="code">{stacktrace}</Text>
          </details>
        )}
      </Card>
    </Section>
  );
}
