import type { ReactNode } from "react";
import type { EventDetail } from "../../../api/types";
import { formatCount } from "../../../ui/format";
import { Clamp } from "../../../ui/payload/Clamp";
import { Gradually } from "../../../ui/payload/Gradually";
import { isFields, without } from "../../../ui/payload/json";
import { Value } from "../../../ui/payload/Value";
import { LinksFailed } from "../LinksFailed";
import { Absent, Card, Section, ValueSection } from "../Section";
import { useLinks } from "../surroundings";
import { Details } from "./Details";
import { Exchange } from "./Exchange";
import { MemoryKey } from "./MemoryKey";
import { QuerySection } from "./QuerySection";
import { WriteOrigin } from "./WriteOrigin";

export function MemoryRead({ detail }: { detail: EventDetail }) {
  const { input, output } = detail;
  const links = useLinks(detail.id);
  const traced = links.data?.memories ?? [];
  const results = isFields(output) ? output.results : output;
  const isList = Array.isArray(results);
  const cards = (memories: unknown[], isTraced: boolean) => (
    <Gradually items={memories} atOnce={20} noun="memory" nouns="memories">
      {(memory, at) => (
        <MemoryCard key={at} memory={memory}>
          {isTraced && <WriteOrigin write={traced[at]?.write ?? null} of="read" />}
        </MemoryCard>
      )}
    </Gradually>
  );
  // The server reads shapes that are not a plain list, and then its memories are shown beside the payload.
  const linesUp = isList && traced.length === results.length;
  return (
    <>
      {isList ? (
        <>
          <QuerySection input={input} />
          <Section title="Memories found" note={formatCount(results.length)} copies={results}>
            {results.length === 0 && <Absent>Nothing was found.</Absent>}
            {cards(results, linesUp)}
          </Section>
          <ValueSection title="Other output" value={isFields(output) ? without(output, "results") : null} />
        </>
      ) : (
        <Exchange detail={detail} />
      )}
      {!linesUp && traced.length > 0 && (
        <Section title="Where they came from">
          {cards(
            traced.map(({ key, content }) => ({ key, content })),
            true,
          )}
        </Section>
      )}
      <LinksFailed links={links} what="The writes behind these" />
    </>
  );
}

function MemoryCard({ memory, children }: { memory: unknown; children: ReactNode }) {
  const fields = isFields(memory) && "content" in memory ? memory : { content: memory };
  return (
    <Card>
      <MemoryKey name={fields.key} />
      <Clamp>
        <Value value={fields.content} />
        <Details value={without(fields, "key", "content")} />
      </Clamp>
      {children}
    </Card>
  );
}
