import { ArrowRight } from "lucide-react";
import type { EventDetail } from "../../../api/types";
import { formatCount } from "../../../ui/format";
import { Clamp } from "../../../ui/payload/Clamp";
import { asText, isFields, without } from "../../../ui/payload/json";
import { Value } from "../../../ui/payload/Value";
import { Absent, Card, Section, ValueSection } from "../Section";
import { Details } from "./Details";
import { Exchange } from "./Exchange";
import styles from "./kinds.module.css";
import { QuerySection } from "./QuerySection";

export function MemoryRead({ detail }: { detail: EventDetail }) {
  const { input, output } = detail;
  const results = isFields(output) ? output.results : output;
  if (!Array.isArray(results)) return <Exchange detail={detail} />;
  return (
    <>
      <QuerySection input={input} />
      <Section title="Memories found" note={formatCount(results.length)} copies={results}>
        {results.length === 0 && <Absent>Nothing was found.</Absent>}
        {results.map((memory, at) => (
          // biome-ignore lint/suspicious/noArrayIndexKey: a recorded list never changes
          <MemoryCard key={at} memory={memory} />
        ))}
      </Section>
      <ValueSection title="Other output" value={isFields(output) ? without(output, "results") : null} />
    </>
  );
}

function MemoryCard({ memory }: { memory: unknown }) {
  const fields = isFields(memory) && "content" in memory ? memory : { content: memory };
  const details = without(fields, "key", "content");
  return (
    <Card>
      <MemoryKey name={fields.key} />
      <Clamp>
        <Value value={fields.content} />
        <Details value={details} />
      </Clamp>
    </Card>
  );
}

function MemoryKey({ name }: { name: unknown }) {
  return name === undefined ? null : <code className={styles.memoryKey}>{asText(name)}</code>;
}

export function MemoryWrite({ detail }: { detail: EventDetail }) {
  const { input, output } = detail;
  if (!isFields(input) || !("content" in input)) return <Exchange detail={detail} />;
  return (
    <>
      <Section title="Written" copies={input.content}>
        <Card>
          <MemoryKey name={input.key} />
          <div className={styles.change}>
            {"previous" in input && (
              <>
                <Version label="Before" tone="neutral" value={input.previous} />
                <ArrowRight className="faint" />
              </>
            )}
            <Version label={"previous" in input ? "After" : "Content"} tone="success" value={input.content} />
          </div>
        </Card>
      </Section>
      <ValueSection title="Details" value={without(input, "key", "content", "previous")} />
      <ValueSection title="Output" value={output} />
    </>
  );
}

function Version({ label, tone, value }: { label: string; tone: "neutral" | "success"; value: unknown }) {
  return (
    <div data-tone={tone}>
      <h4>{label}</h4>
      <Clamp tall>
        <Value value={value} />
      </Clamp>
    </div>
  );
}

export function MemoryDelete({ detail }: { detail: EventDetail }) {
  const { input, output } = detail;
  if (!isFields(input) || !("key" in input)) return <Exchange detail={detail} />;
  return (
    <>
      <Section title="Deleted" copies={input.key}>
        <Card>
          <MemoryKey name={input.key} />
        </Card>
      </Section>
      <ValueSection title="Reason" value={input.reason} />
      <ValueSection title="Details" value={without(input, "key", "reason")} />
      <ValueSection title="Output" value={output} />
    </>
  );
}
