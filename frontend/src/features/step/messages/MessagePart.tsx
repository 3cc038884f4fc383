import { CornerDownRight, Lightbulb, Link2Off, type LucideIcon, Paperclip, Wrench } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { Part } from "../../../api/types";
import { CopyButton } from "../../../ui/CopyButton";
import { plural } from "../../../ui/format";
import { asText, without } from "../../../ui/payload/json";
import { Text } from "../../../ui/payload/Text";
import { Value } from "../../../ui/payload/Value";
import { inlineImageSource } from "./images";
import styles from "./messages.module.css";

export function MessagePart({ part, toolNames }: { part: Part; toolNames: Map<unknown, string> }) {
  switch (part.type) {
    case "text":
      return <Text>{asText(part.content)}</Text>;
    case "reasoning":
      return (
        <Inset Icon={Lightbulb} label="Reasoning">
          <Text>{asText(part.content)}</Text>
        </Inset>
      );
    case "tool_call":
      return (
        <Inset Icon={Wrench} label="Calls" name={asText(part.name ?? "a tool")} detail={part.id}>
          <Value value={part.arguments} />
        </Inset>
      );
    case "tool_call_response":
      return (
        <Inset Icon={CornerDownRight} label="Result" name={toolNames.get(part.id)} detail={part.id}>
          <Value value={part.response} />
        </Inset>
      );
    case "blob":
      return <InlineFile part={part} />;
    case "uri":
      return (
        <Inset Icon={Link2Off} label={`Remote ${asText(part.modality ?? "file")}, not fetched`}>
          <Text as="code">{asText(part.uri)}</Text>
        </Inset>
      );
    default:
      return (
        <Inset Icon={Paperclip} label={asText(part.type)}>
          <Value value={without(part, "type")} />
        </Inset>
      );
  }
}

function InlineFile({ part }: { part: Part }) {
  const [isBroken, setBroken] = useState(false);
  const source = inlineImageSource(part);
  if (source && !isBroken) {
    return <img className={styles.image} src={source} alt="Attached to this message" onError={() => setBroken(true)} />;
  }
  const content = asText(part.content);
  return (
    <Inset Icon={Paperclip} label={`Inline ${asText(part.modality ?? "file")}, not displayed`} detail={part.mime_type}>
      <p className={styles.bytes}>
        {plural(content.length, "character")} of base64 <CopyButton what="base64" text={content} />
      </p>
    </Inset>
  );
}

interface InsetProps {
  Icon: LucideIcon;
  label: string;
  name?: string;
  detail?: unknown;
  children: ReactNode;
}

function Inset({ Icon, label, name, detail, children }: InsetProps) {
  return (
    <div className={styles.inset}>
      <p>
        <Icon /> {label} {name && <code className={styles.toolName}>{name}</code>}
        {detail != null && <code className={styles.detail}>{asText(detail)}</code>}
      </p>
      {children}
    </div>
  );
}
