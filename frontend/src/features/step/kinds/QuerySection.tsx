import { Clamp } from "../../../ui/payload/Clamp";
import { isFields, without } from "../../../ui/payload/json";
import { Text } from "../../../ui/payload/Text";
import { Card, Section, ValueSection } from "../Section";
import { Details } from "./Details";
import { NOT_RECORDED } from "./Exchange";

/** What a retrieval or a memory read looked for, above its filters and other settings. */
export function QuerySection({ input }: { input: unknown }) {
  if (!isFields(input) || typeof input.query !== "string") {
    return <ValueSection title="Query" value={input} ifAbsent={NOT_RECORDED} />;
  }
  const settings = without(input, "query");
  return (
    <Section title="Query" copies={input}>
      <Card>
        <Clamp>
          <Text>{input.query}</Text>
          <Details value={settings} />
        </Clamp>
      </Card>
    </Section>
  );
}
