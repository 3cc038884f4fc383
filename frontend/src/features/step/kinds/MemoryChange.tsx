import { ArrowRight } from "lucide-react";
import type { EventDetail } from "../../../api/types";
import { TextDiff } from "../../../ui/diff/TextDiff";
import { ValueDiff } from "../../../ui/diff/ValueDiff";
import { Clamp } from "../../../ui/payload/Clamp";
import { isFields, without } from "../../../ui/payload/json";
import { Value } from "../../../ui/payload/Value";
import { LinksFailed } from "../LinksFailed";
import { Card, Section, ValueSection } from "../Section";
import { useLinks } from "../surroundings";
import { Exchange } from "./Exchange";
import styles from "./kinds.module.css";
import { MemoryKey } from "./MemoryKey";
import { WriteOrigin } from "./WriteOrigin";

export function MemoryWrite({ detail }: { detail: EventDetail }) {
  const { input, output } = detail;
  const links = useLinks(detail.id);
  const traced = links.data?.memories[0];
  const fields = isFields(input) && "content" in input ? input : null;
  const written = fields ?? traced;
  const previous = fields?.previous ?? links.data?.previous_value ?? null;
  const change = written && (
    <Section title="Written" copies={written.content}>
      <Card>
        <MemoryKey name={written.key} />
        {previous !== null && <Difference before={previous} after={written.content} />}
        <div className={styles.change}>
          {previous !== null && (
            <>
              <Version label="Before" value={previous} />
              <ArrowRight className="faint" />
            </>
          )}
          <Version label={previous === null ? "Content" : "After"} value={written.content} />
        </div>
        {traced && <WriteOrigin write={traced.write} of="change" />}
      </Card>
    </Section>
  );
  return (
    <>
      {change}
      {fields ? (
        <>
          <ValueSection title="Details" value={without(fields, "key", "content", "previous")} />
          <ValueSection title="Output" value={output} />
        </>
      ) : (
        <Exchange detail={detail} />
      )}
      <LinksFailed links={links} what="The earlier write" />
    </>
  );
}

function Difference({ before, after }: { before: unknown; after: unknown }) {
  const isText = typeof before === "string" && typeof after === "string" && before !== after;
  return isText ? <TextDiff before={before} after={after} /> : <ValueDiff before={before} after={after} />;
}

function Version({ label, value }: { label: string; value: unknown }) {
  return (
    <div>
      <h4>{label}</h4>
      <Clamp tall>
        <Value value={value} />
      </Clamp>
    </div>
  );
}

export function MemoryDelete({ detail }: { detail: EventDetail }) {
  const { input, output } = detail;
  const links = useLinks(detail.id);
  const traced = links.data?.memories[0];
  if (!isFields(input) || !("key" in input)) return <Exchange detail={detail} />;
  return (
    <>
      <Section title="Deleted" copies={input.key}>
        <Card>
          <MemoryKey name={input.key} />
          {traced && <WriteOrigin write={traced.write} of="change" />}
        </Card>
      </Section>
      <ValueSection title="What it held" value={links.data?.previous_value} />
      <ValueSection title="Reason" value={input.reason} />
      <ValueSection title="Details" value={without(input, "key", "reason")} />
      <ValueSection title="Output" value={output} />
      <LinksFailed links={links} what="The earlier write" />
    </>
  );
}
